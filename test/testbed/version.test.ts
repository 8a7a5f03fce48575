import { execFileSync } from 'node:child_process';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { send } from '../../testbed/kubernetes/api-server.ts';
import { programPath } from '../../testbed/kubernetes/control-plane.ts';
import { Rig } from '../../testbed/rig.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';

const versionOf = (name) => /v\d\S+/.exec(execFileSync(programPath(name), ['--version'], { encoding: 'utf8' }))[0];

test('the API server is of the version that TESTBED_KUBERNETES asks for, and so are the controllers', async () => {
  await using rig = new Rig();
  let served;
  async function alongside({ url, certificate, token }) {
    const server = { port: Number(new URL(url).port), certificate, adminToken: token };
    served = (await json(await send(server, { path: '/version', agent: false }))).gitVersion;
  }
  await runScenario(parseScenario({ instances: [] }, 'test.yaml'), { rig, alongside });
  console.log(`Served by Kubernetes ${served}`);
  expect(served).toBe(versionOf('kube-apiserver'));

  const wanted = process.env.TESTBED_KUBERNETES?.trim().replace(/^v/, '').split('.');
  if (!wanted?.[0]) return;
  for (const version of [served, versionOf('kube-controller-manager'), versionOf('kube-scheduler')])
    expect(version.match(/\d+/g).slice(0, wanted.length)).toEqual(wanted);
});
