// What an operator reads after a drain, beyond a scenario's expectations: the log, and the cluster's Events.
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { send } from '../../testbed/kubernetes/api-server.ts';
import { Rig } from '../../testbed/rig.ts';
import { runScenario } from '../../testbed/run.ts';
import { loadScenario } from '../../testbed/scenario/scenario.ts';
import { ROOT } from '../support/command.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

const seen = { logs: [] };

async function alongside({ url, certificate, token }) {
  const server = { port: Number(new URL(url).port), certificate, adminToken: token };
  const list = async (path) => (await json(await send(server, { path, agent: false }))).items;
  const rbac = () =>
    Promise.all(
      ['clusterroles', 'clusterrolebindings'].map((kind) =>
        list(`/apis/rbac.authorization.k8s.io/v1/${kind}?labelSelector=app.kubernetes.io/name=eks-node-lifecycle`),
      ),
    );
  seen.installed = (await rbac()).flat();
  await new Promise((resolve) => setTimeout(resolve, 200_000));
  // The clock does not know of these requests, and with the stack gone it would jump to the end of the run.
  const ticking = setInterval(() => {}, 10);
  seen.events = await list('/api/v1/events?fieldSelector=source=eks-node-lifecycle');
  seen.left = (await rbac()).flat();
  clearInterval(ticking);
}

beforeAll(async () => {
  const scenario = loadScenario(join(ROOT, 'test/scenarios/operations/keeps-hostile-text-as-text.yaml'));
  scenario.timeline.push({ at: 100_000, step: 'destroy', destroy: true });
  seen.report = await runScenario(scenario, { rig, alongside, onLog: (line) => seen.logs.push(line) });
}, 240_000);

test('Events on the Node and on the forced pod tell the story', () => {
  const { uid } = seen.report.pods[0];
  const told = seen.events.map(({ involvedObject: it, type, reason }) => `${it.kind} ${it.name} ${type} ${reason}`);
  expect(told.sort()).toEqual([
    'Node a Normal DrainStarted',
    'Node a Warning DrainBlocked',
    'Node a Warning DrainEnded',
    'Pod guarded Warning DrainBlocked',
    'Pod guarded Warning Forced',
  ]);
  expect(seen.events.find(({ reason }) => reason === 'Forced').involvedObject.uid).toBe(uid);
});

test('the report has the Events that the cluster has', () => {
  const stored = seen.events.map(({ involvedObject: { kind, name }, type, reason, message }) => ({
    at: expect.any(Number),
    ...{ type, reason, kind, name, message },
  }));
  expect(seen.report.events).toEqual(expect.arrayContaining(stored));
  expect(stored).toEqual(expect.arrayContaining(seen.report.events));
});

test("each line of a drain's log is JSON with the instance, the node and the execution", () => {
  const { name } = seen.report.executions.find(({ machine }) => machine === 'drain');
  const lines = seen.logs.map((line) => JSON.parse(line)).filter((line) => line.function_name?.includes('Drainer'));
  expect(lines.map(({ level }) => level)).toEqual(expect.arrayContaining(['INFO', 'WARN']));
  for (const line of lines) expect(line).toMatchObject({ instance: 'i-0a', node: 'a', execution: name });
});

test("the policy's message is plain, short text wherever it is quoted", () => {
  const quoting = (texts) => texts.filter((text) => text?.includes('say "no"'));
  const places = {
    log: quoting(seen.logs.flatMap((line) => Object.values(JSON.parse(line)).map(String))),
    events: quoting(seen.events.map(({ message }) => message)),
    cause: quoting(seen.report.executions.map(({ cause }) => cause)),
    message: quoting(
      seen.report.notifications.map(({ message }) => JSON.parse(message).content.description.split('\n')[1]),
    ),
  };
  for (const [place, texts] of Object.entries(places)) {
    expect(texts, place).not.toEqual([]);
    for (const text of texts) expect(text, place).not.toMatch(/[\p{Cc}\p{Cf}]|```|<[!@h]|@here|THE-END/u);
  }
});

test('deleting the stack takes its ClusterRole and binding out of the cluster', () => {
  expect([seen.installed.length, seen.left.length]).toEqual([2, 0]);
});
