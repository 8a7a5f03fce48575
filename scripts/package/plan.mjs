// Runs the installed `plan` against a cluster of one pod on loopback, with the Node that runs this. Node 20 lacks some of
// what the policy uses, and the Kubernetes client's own transport does not load there.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { promisify } from 'node:util';

const pod = { metadata: { name: 'web', namespace: 'default', uid: '1' }, spec: { nodeName: 'a', containers: [] } };
const LISTS = { '/api/v1/nodes': [{ metadata: { name: 'a' } }], '/api/v1/pods': [pod] };

const server = createServer(({ url }, response) => {
  response.writeHead(200, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ items: LISTS[url.split('?')[0]] ?? [] }));
}).listen(0, '127.0.0.1');
await once(server, 'listening');

const clusters = [{ name: 'it', cluster: { server: `http://127.0.0.1:${server.address().port}` } }];
writeFileSync('kubeconfig', JSON.stringify({ clusters, contexts: [{ name: 'it', context: { cluster: 'it' } }] }));
const args = ['plan', 'a', '--kubeconfig', 'kubeconfig', '--context', 'it', '--config', 'prod.yaml'];
const command = '../node_modules/.bin/eks-node-lifecycle';
const { stdout } = await promisify(execFile)(process.execPath, [command, ...args]).finally(() => server.close());
assert.match(stdout, /default\/Pod\/web +1 +not replaced/);
