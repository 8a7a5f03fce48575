// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { ADOPTED, annotated, aPdb, aPod, at, checkPass, doNotDisrupt, playPass, pod } from '../support/drain.ts';

const web = pod('web');
const job = pod('web', { ...doNotDisrupt(), runsToCompletion: true });
const blocked = { pods: [web], pdbs: [aPdb()] };
const pair = [aPod({ name: 'web-0' }), aPod({ name: 'web-1' })];
const busy = (step) => ({ drain: { userSteps: { [step]: 'arn' } }, answers: { [step]: { notDone: 'busy' } } });
const ours = (values) => ({ annotations: Object.assign({}, ...Object.entries(values).map((it) => annotated(...it).annotations)) });

describe('a pause from 100 s to 5,000 s', () => {
  /** Plays a pass at each of those times, and one between that sees the pause. */
  function afterPause(scene) {
    let state = {};
    for (const [seconds, node] of [[10], [100], [110, annotated('pause', 'true')], [4000, annotated('pause', 'true')]]) {
      state = { ...playPass({ ...scene, at: seconds, node: node ?? {}, state }).state, heartbeatAt: at(5000) };
    }
    return playPass({ ...scene, at: 5000, state });
  }

  test.each([
    ['a refusal', blocked, 5800],
    ['a protected service', { pods: [pod('web', doNotDisrupt())] }, 5800],
    ['a protected job', { pods: [job] }, 8500],
    ['a last replica', { pods: pair }, 5030],
    ['the step beforeDrain', { pods: [web], ...busy('beforeDrain') }, 5810],
  ])('does not count against %s', (_what, scene, seconds) => {
    expect(Object.values(afterPause(scene).until).at(-1)).toBe(at(seconds));
  });

  test('does not count against the step afterDrain', () => {
    expect(afterPause(busy('afterDrain')).state.afterDrain).toEqual({ askedAt: at(4910), over: false });
  });

  test('does not put off the deadline', () => {
    expect(afterPause({ ...blocked, settings: { deadlineSeconds: 5400 } }).until.web).toBe(at(5360));
  });
});

describe('a pause', () => {
  const written = (value) => ({ asked: { annotate: [{ key: 'clock', value }] } });
  const adopted = (values, more) => ({ ...blocked, at: 1000, drain: ADOPTED, state: { wave: undefined }, node: ours(values), ...more });
  const wave = '1 2026-12-01T10:00:00Z';

  test.each([
    ['that is there from the start counts from the event', { pods: [job], at: 100, node: annotated('pause', 'true') }, { state: { pausedAt: at(0) } }],
    ['keeps a hold from running out meanwhile',
      { pods: [job], at: 5000, state: { pausedAt: at(100) }, node: annotated('pause', 'true') }, { until: { web: at(8500) } }],
    ['adds to an earlier one', { at: 500, state: { pausedAt: at(400), pausedMs: 50_000 } }, { state: { pausedAt: undefined, pausedMs: 150_000 } }],
    ['is written on the Node', { at: 110, state: { unpausedAt: at(100) }, node: annotated('pause', 'true') },
      written('2026-12-01T10:00:00Z 2026-12-01T10:01:40Z')],
    ['is written again when it ends', { at: 160, state: { pausedAt: at(100) } }, written('2026-12-01T10:01:00Z')],
    ['is not written where no execution can take over', { node: annotated('pause', 'true'), drain: { kind: 'rotation' } }, { asked: { annotate: [] } }],
    ['that has ended is taken over by a later execution', adopted({ clock: '2026-12-01T10:05:00Z' }, { pods: [job] }), { until: { web: at(3900) } }],
    ['that ended with no execution is taken over, with its wave',
      adopted({ wave, clock: '2026-12-01T10:00:00Z 2026-12-01T10:01:40Z' }), { deleted: [], until: { web: at(1800) } }],
    ['of an earlier drain is not', adopted({ clock: '2026-12-01T09:00:00Z 2026-12-01T09:01:40Z' }, { pods: [job] }), { until: { web: at(3600) } }],
    ['is not read into a spoiled annotation', adopted({ clock: 'soon' }, { pods: [job] }), { until: { web: at(3600) } }],
  ])('%s', checkPass);
});

describe('the annotation force', () => {
  const forced = (scene) => ({ node: annotated('force', 'true'), ...scene });
  const WHY = 'for the annotation eks-node-lifecycle/force';
  const deletes = { deleted: ['web'], state: { overrides: [`default/web, deleted ${WHY} (budget default/web: no room)`] } };
  const evicts = (overridden) => ({ did: ['evict web'], state: { overridden } });
  const service = { pods: [pod('web', doNotDisrupt())] };

  test.each([
    ['overrides a refusal, and reports that', forced(blocked), deletes],
    ['does so under retain', forced({ ...blocked, settings: { onTimeout: 'retain' } }), deletes],
    ['does so in a rotation', forced({ ...blocked, drain: { kind: 'rotation' } }), deletes],
    ['does not wait for a budget that is recovering', forced({ ...blocked, pods: [web, pod('old', { graceEndsAt: at(900) })] }), deletes],
    ['evicts what nothing refuses', forced({ pods: [web] }), evicts(0)],
    ['ends the hold of a job, which is an override', forced({ pods: [job] }), evicts(1)],
    ['ends the hold of a service, which is noted', forced(service), { ...evicts(0), notes: [expect.stringContaining(WHY)] }],
    ['ends that hold in a rotation, where it is an override', forced({ ...service, drain: { kind: 'rotation' } }), evicts(1)],
    ['spares no last replica', forced({ pods: pair }), { did: ['evict web-0', 'evict web-1'] }],
    ['waits for no replacement', forced({ pods: [web], answers: { group: { lacks: { is: 'launching' } } } }), evicts(0)],
    ["passes over a user's step", forced({ pods: [web], ...busy('beforeDrain') }),
      { did: ['evict web'], state: { overrides: [`the step beforeDrain, passed over ${WHY} (busy)`] } }],
    ['waits for no volume', forced({ state: { usesVolumes: true }, attachments: [{ nodeName: 'a', volume: 'data' }] }),
      { outcome: 'drained', state: { warnings: ['Volumes were still attached when the drain was forced: data.'] } }],
    ['leaves grace periods whole, and the waves in order',
      forced({ ...blocked, pods: [pod('web', { graceSeconds: 43_200 }), pod('dns', { critical: true })] }),
      { verdicts: { web: 'await-exit: terminating', dns: 'hold: second-wave' }, state: { graceEndsAt: at(43_210) } }],
    ['yields to a pause', { ...blocked, node: ours({ force: 'true', pause: 'true' }) }, { did: [] }],
    ['can be taken back', { ...blocked, state: { hurried: true } }, { deleted: [] }],
  ])('%s', checkPass);
});
