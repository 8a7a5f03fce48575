// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { graceWithin } from '../../functions/policy/drain/index.ts';
import { aDrain, annotated, aPdb, aPod, at, checkPass, playPass, pod } from '../support/drain.ts';

const kind = (kind) => ({ drain: { kind, action: undefined } });
const RETAIN = { onTimeout: 'retain' };

describe('each kind of drain', () => {
  const refused = { pods: [pod('web')], pdbs: [aPdb()] };
  const asks = (what) => (pass) => what in pass.asked;
  /** A scene that shows each trait, and how to tell. */
  const TRAITS = {
    deletes: [{ ...refused, at: 900 }, asks('delete')],
    group: [{}, asks('check-group')],
    destination: [refused, asks('read-destination')],
    spares: [{ pods: [aPod({ name: 'a' }), aPod({ name: 'b' })] }, asks('read-replicas')],
    steps: [{ drain: { userSteps: { beforeDrain: 'arn' } } }, asks('ask-step')],
    volumes: [{ node: { hasVolumes: true } }, asks('read-attachments')],
    balancers: [{}, asks('leave-load-balancers')],
    'balancers-first': [refused, asks('leave-load-balancers')],
    'heeds-spot': [{ node: annotated('reclaimed-at', '2026-12-01T10:01:00Z') }, ({ state }) => state.reclaimedAt === at(60)],
    adoptable: [refused, asks('annotate')],
  };
  const HOOK = 'deletes group destination spares steps volumes balancers heeds-spot adoptable';
  const RETAINING = 'group destination spares steps volumes balancers heeds-spot adoptable';
  const RECLAIMED = 'deletes steps volumes balancers heeds-spot adoptable';

  test.each([
    ['at the hook does everything', {}, HOOK],
    ['under retain deletes nothing', { settings: RETAIN, state: { retains: true } }, RETAINING],
    ['under retain deletes nothing while it is in doubt', { settings: RETAIN }, RETAINING],
    ['under retain acts as delete where the group would not keep the instance', { settings: RETAIN, state: { retains: false } }, HOOK],
    ['at the hook waits for no replacement once Spot reclaims the instance', { state: { reclaimedAt: at(2000) } }, RECLAIMED],
    ['under retain deletes once Spot reclaims the instance', { settings: RETAIN, state: { reclaimedAt: at(2000) } }, RECLAIMED],
    ['for a Spot warning leaves load balancers first, and skips every other wait', kind('spot'), 'deletes balancers balancers-first'],
    ['of a warming instance leaves out the group, the steps and load balancers', kind('warming'), 'deletes spares volumes'],
    ['in a rotation deletes nothing, and leaves last replicas to the rotation and load balancers to the hook', kind('rotation'), 'steps volumes'],
  ])('%s', (_title, mode, traits) => {
    const shows = ([, [scene, tell]]) => tell(playPass({ ...scene, ...mode, drain: { ...scene.drain, ...mode.drain } }));
    expect(Object.entries(TRAITS).filter(shows).map(([name]) => name).join(' ')).toBe(traits);
  });

  test.each([['under retain', { settings: { ...RETAIN, deadlineSeconds: 300 } }], ['in a rotation', kind('rotation')]].map(([name, mode]) =>
    [`${name} deletes nothing for the deadline`, { ...refused, at: 295, settings: { deadlineSeconds: 300 }, ...mode },
      { did: ['evict web'], verdicts: { web: 'leave: refused' } }],
  ))('%s', checkPass);
});

describe("a Spot warning's time", () => {
  const state = { reclaimedAt: at(120) };
  const onNode = (time) => ({ node: annotated('reclaimed-at', `2026-12-01T${time}Z`) });
  const writes = (reclaimedAt) => ({ asked: { cordon: [{ reclaimedAt }] } });

  test.each([
    ['is written on the Node with the cordon', { ...kind('spot'), state }, writes(at(120))],
    ['replaces that of an earlier warning', { ...kind('spot'), state, ...onNode('09:59:59') }, writes(at(120))],
    ['is not written twice', { ...kind('spot'), state, ...onNode('10:00:00') }, writes(undefined)],
    ['is not written by the drain at the hook', { state }, writes(undefined)],
    ["becomes that drain's deadline, less 3 s", { ...onNode('10:00:30'), pods: [pod('web')] }, { state: { graceEndsAt: at(27) } }],
    ['is ignored when the instance has outlived it', onNode('10:00:00'), { state: { reclaimedAt: undefined } }],
  ])('%s', checkPass);
});

test.each([
  ['is its own when that just fits before the deadline', {}, 270, undefined],
  ['is cut to the whole seconds that are left', {}, 270.001, 29],
  ['is never cut to zero', {}, 400, 1],
  ['is not cut under retain', RETAIN, 290, undefined],
])("a pod's grace period %s", (_title, settings, seconds, grace) => {
  expect(graceWithin(aPod(), aDrain({ deadlineSeconds: 300, ...settings }), at(seconds))).toBe(grace);
});
