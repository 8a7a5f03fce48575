import { ApiException } from '@kubernetes/client-node';
import { expect, test } from 'vitest';
import { NodeClient } from '../../functions/kubernetes/node-client.ts';

const instance = { privateDnsName: 'ip-10-0-1-2.ec2.internal' };
const nodeOf = (id, name) => ({ metadata: { name, uid: name }, spec: { providerID: `aws:///us-east-1a/${id}` } });

/** Looks for the Node of i-0a in a cluster with these Nodes. */
async function search(...items) {
  let listed = false;
  const core = {
    readNode: async ({ name }) =>
      items.find(({ metadata }) => metadata.name === name) ??
      Promise.reject(new ApiException(404, 'Not found', '', {})),
    async listNode() {
      listed = true;
      return { items, metadata: { resourceVersion: '1' } };
    },
  };
  const { node } = await new NodeClient(core).find('i-0a', instance);
  return { name: node?.name, listed };
}

test.each([instance.privateDnsName, 'i-0a'])('finds a Node that is called %s without a list', async (name) => {
  expect(await search(nodeOf('i-0a', name))).toEqual({ name, listed: false });
});

test("passes over another instance's Node that has the expected name", async () => {
  const namesake = nodeOf('i-0b', instance.privateDnsName);
  expect(await search(namesake, nodeOf('i-0a', 'a'))).toEqual({ name: 'a', listed: true });
  expect(await search(namesake)).toEqual({ name: undefined, listed: true });
});
