// How evictions are sent. Which to send is for the policy's tests.
import { expect, test } from 'vitest';
import { execute } from '../../functions/drain/execute.ts';
import { ClusterError } from '../../functions/kubernetes/cluster-error.ts';
import { aDrain, aNode, aPdb, at, pod } from '../support/drain.ts';

const many = Array.from({ length: 110 }, (_, n) => pod(`web-${n}`));
const REFUSED = { is: 'refused', byPdb: true, message: 'no room' };

/** Evicts from a server that gives this answer a moment later. */
async function evict(pods, pdbs, answer) {
  const sent = { names: [], open: 0, mostOpen: 0 };
  const evict = async ({ name }) => {
    sent.names.push(name);
    sent.mostOpen = Math.max(sent.mostOpen, ++sent.open);
    await new Promise(setImmediate);
    sent.open--;
    return answer(name);
  };
  const actions = pods.map((pod) => ({ do: 'evict', reason: { is: 'due' }, pod, pdbs }));
  const context = { drain: aDrain(), observer: { node: aNode() }, cluster: { pods: { evict } }, now: at(1) };
  const results = await execute(actions, context);
  return { ...sent, results };
}

test('at most 20 are in flight', async () => {
  const { mostOpen, names } = await evict(many, [], () => ({ is: 'accepted' }));
  expect([mostOpen, names.length]).toEqual([20, 110]);
});

test('those under one budget go one after another', async () => {
  const { mostOpen, names } = await evict(many, [aPdb()], () => ({ is: 'accepted' }));
  expect([mostOpen, names.length]).toEqual([1, 110]);
});

test('no more are begun once the server throttles', async () => {
  const { names } = await evict(many, [], () => Promise.reject(new ClusterError('Slow', { code: 429 })));
  expect(names).toHaveLength(20);
});

test("one pod's fault does not stop the others", async () => {
  const answer = (name) =>
    name === 'web-0' ? Promise.reject(new ClusterError('Broken', { code: 500 })) : { is: 'accepted' };
  const { results } = await evict(many, [], answer);
  expect(results.filter(({ fault }) => fault).map(({ action }) => action.pod.name)).toEqual(['web-0']);
  expect(results.filter(({ reply }) => reply?.is === 'accepted')).toHaveLength(109);
});

test('once a budget has refused a Ready pod, only its pods that are not Ready are tried', async () => {
  const { names, results } = await evict([pod('a'), pod('b'), pod('c', { ready: false })], [aPdb()], () => REFUSED);
  expect(names).toEqual(['a', 'c']);
  expect(results.map(({ reply }) => reply)).toEqual([REFUSED, REFUSED, REFUSED]);
});
