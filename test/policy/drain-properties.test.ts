// What must hold for any pod, any settings and any time.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seedState } from '../../functions/model/index.ts';
import { deadlineOf, isHeartbeatDue, waitSeconds } from '../../functions/policy/deadlines.ts';
import { concludeDrain, decideDrainFault, graceWithin } from '../../functions/policy/drain/index.ts';
import { aDrain, annotated, aPdb, aPod, at, playPass, T0 } from '../support/drain.ts';

const SEEDED = { seed: 1, numRuns: 1000 };

/** Short spans and long ones, since the interesting cases are where two of them are close. */
const seconds = (min = 0, max = 200_000) =>
  fc.oneof(
    fc.integer({ min, max: min + 200 }),
    fc.integer({ min, max: Math.min(max, 4000) }),
    fc.integer({ min, max }),
  );
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const scenes = fc.record({
  at: seconds(),
  settings: fc.record({
    timeoutSeconds: fc.option(seconds(1)),
    maxHoldSeconds: seconds(1),
    deadlineSeconds: seconds(30, 172_800),
  }),
  state: fc.record({
    reclaimedAt: maybe(seconds(1).map(at)),
    wave: fc.record({ number: fc.constantFrom(1, 2), startedAt: seconds().map(at) }),
    hook: seconds(30, 7200).map((beat) => ({ heartbeatSeconds: beat, globalSeconds: Math.min(172_800, beat * 100) })),
  }),
});
const drainOf = ({ settings, state }, more) => aDrain(settings, { ...state, ...more });

const pods = fc
  .record({
    graceSeconds: seconds(),
    critical: fc.boolean(),
    toleratesCordon: fc.boolean(),
    runsToCompletion: fc.boolean(),
    annotations: fc.record({ 'karpenter.sh/do-not-disrupt': maybe(fc.constantFrom('true', '61m', '100h', 'false')) }),
  })
  .map(aPod);

/** When a pod needs its grace period, less a margin. Except on Spot, it cannot claim the first quarter of the time. */
function neededAt(scene, graceSeconds, margin) {
  const deadline = deadlineOf(drainOf(scene));
  const needed = deadline - (graceSeconds + margin) * 1000;
  return scene.state.reclaimedAt ? needed : Math.max(needed, T0 + (deadline - T0) / 4);
}

const gates = fc.constantFrom(
  {},
  { node: annotated('pause', 'true') },
  { answers: { group: { lacks: { is: 'launching' } } } },
  { drain: { userSteps: { beforeDrain: 'arn' } }, answers: { beforeDrain: { notDone: 'busy' } } },
);

test('grace is never raised, never zero, and cut only to the time left', async () => {
  const property = fc.property(scenes, pods, (scene, pod) => {
    const left = Math.max((deadlineOf(drainOf(scene)) - at(scene.at)) / 1000, 1);
    expect(graceWithin(pod, drainOf(scene), at(scene.at))).toBe(pod.graceSeconds <= left ? undefined : left);
  });
  await fc.assert(property, SEEDED);
});

test('no gate, hold, wave or refusal lasts past the moment at which a pod needs its grace period', async () => {
  const property = fc.property(scenes, pods, gates, fc.subarray([aPdb()]), (scene, pod, gate, pdbs) => {
    const firstWave = aPod({ name: 'stopping', graceEndsAt: at(scene.at + 1) });
    const { verdicts, until } = playPass({ ...scene, ...gate, pods: [pod, firstWave], pdbs });
    const lastMoment = neededAt(scene, pod.graceSeconds, 0);
    if (verdicts.web === 'await-exit: terminating') return;
    expect(verdicts.web).toMatch(/^hold/);
    expect(Math.max(until.web, at(scene.at))).toBeLessThanOrEqual(lastMoment);
  });
  await fc.assert(property, SEEDED);
});

test('no refusal is overridden before the timeout, unless the deadline is within 10 s of needing it', async () => {
  const property = fc.property(scenes, seconds(), (scene, graceSeconds) => {
    const timeout = scene.state.wave.startedAt + (scene.settings.timeoutSeconds ?? Infinity) * 1000;
    const honoured = at(scene.at) < Math.min(timeout, neededAt(scene, graceSeconds, 10));
    const { deleted } = playPass({ ...scene, pods: [aPod({ graceSeconds })], pdbs: [aPdb()] });
    expect(deleted).toEqual(honoured ? [] : ['web']);
  });
  await fc.assert(property, SEEDED);
});

test('a wait is a whole number of seconds, above zero and well inside the heartbeat timeout', async () => {
  const jitters = fc.double({ min: 0, max: 1, noNaN: true });
  const property = fc.property(scenes, seconds(), maybe(seconds().map(at)), jitters, (scene, due, since, jitter) => {
    const wait = waitSeconds(drainOf(scene, { failingSince: since }), at(scene.at) + 123, at(due), jitter);
    return Number.isInteger(wait) && wait >= 1 && wait <= Math.min(120, scene.state.hook.heartbeatSeconds / 3);
  });
  await fc.assert(property, SEEDED);
});

test('a drain always ends by its deadline, within the history limit, whatever its passes find', async () => {
  const stretch = fc.record({ fault: fc.boolean(), graceLeft: seconds(), recheckIn: seconds(), length: seconds(1) });
  const input = { ...seedState('terminate', 900), event: {} };
  const property = fc.property(scenes, fc.array(stretch, { minLength: 1 }), (scene, script) => {
    let [now, passes, graceEndsAt, failingSince, hastened] = [T0, 0];
    for (let index = 0; ; index++) {
      const { fault, graceLeft, recheckIn, length } = script[index % script.length];
      if (!fault) graceEndsAt = now + graceLeft * 1000;
      failingSince = fault ? (failingSince ?? now) : undefined;
      for (let pass = 0; pass < length; pass++) {
        if (++passes * 9 >= 17_500) return false;
        const drain = drainOf(scene, { graceEndsAt, failingSince, hastened });
        const waiting = { waitingFor: 'pods', recheckAt: now + recheckIn * 1000 };
        const found = fault ? decideDrainFault({ reason: 'down', ofCluster: true }, drain, now) : waiting;
        const { next, memory } = concludeDrain(input, drain, found, now, 0);
        if (next.done) return now <= Math.max(deadlineOf(drain), T0) && !isHeartbeatDue(drain, deadlineOf(drain));
        now += next.waitSeconds * 1000;
        ({ hastened } = memory);
      }
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: 300 });
});
