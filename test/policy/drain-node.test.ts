// biome-ignore-all format: tables
import { describe, test } from 'vitest';
import { ADOPTED, annotated, at, checkPass, pod } from '../support/drain.ts';

const pods = [pod('web')];
const instance = (power, seconds = -3600) => ({ instance: { power, launchedAt: at(seconds) } });

describe('an instance with no Node', () => {
  const none = (seconds, seen, more) => ({ at: seconds, node: null, state: { node: undefined }, seen, ...more });
  const noNode = { outcome: 'no-node', message: 'Instance i-0a has no Node, so there was nothing to drain.', log: [] };

  test.each([
    ['has nothing to drain', none(10, instance('on')), { ...noNode, verdicts: {} }],
    ['is given 5 minutes from its launch to join, and a second for rounding', none(200.999, instance('on', -100)),
      { waitingFor: 'new instance i-0a to join, until 2026-12-01T10:03:21Z', recheckAt: at(201) }],
    ['is given no longer', none(201, instance('on', -100)), noNode],
    ['is not waited for past the deadline', none(55, instance('on', 0), { settings: { deadlineSeconds: 60 } }), noNode],
    ['is taken to be as old as its event when EC2 fails', none(10, { ec2Failed: true }), { recheckAt: at(301) }],
    ['is not waited for when it is stopped', none(10, instance('off', 0)), noNode],
    ['is not waited for when EC2 does not know it', none(10, {}), noNode],
    ['is not waited for when it leaves the warm pool', none(10, instance('on', 0), { drain: { leavesPool: true } }), noNode],
  ])('%s', checkPass);
});

describe('the cordon', () => {
  const first = { pods, state: { node: undefined, cordonedAt: undefined } };
  const changed = { answers: { cordon: { changed: true } } };
  const closed = { outcome: 'stale', message: 'The action is closed.' };
  const found = (time, more) => ({ ...first, drain: ADOPTED, node: annotated('cordoned', time), ...more });
  const since = (seconds) => ({ state: { cordonedAt: at(seconds) } });
  const returningSince = { owner: at(5) };

  test.each([
    ['is timed from when we first see it, and pins the Node by its UID',
      first, { state: { cordonedAt: at(10), node: { name: 'a', uid: 'node-uid' } } }],
    ['needs a heartbeat within 15 s the first time', first, { asked: { cordon: [{ heartbeatWithinMs: 15_000 }] } }],
    ['needs a heartbeat within a second after that', {}, { asked: { cordon: [{ heartbeatWithinMs: 1000 }] } }],
    ['ends the drain when the action has closed', { pods, answers: { cordon: { closed } } }, { ...closed, log: ['cordon'] }],
    ['must show on the Node before any pod goes', { pods, node: { unschedulable: false } },
      { log: ['cordon'], waitingFor: 'node a to be cordoned again', recheckAt: at(10) }],
    ['keeps its time from pass to pass', { state: { returningSince } }, { state: { cordonedAt: at(0), returningSince } }],
    ['starts afresh after someone has uncordoned the Node',
      { ...changed, state: { returningSince } }, { state: { cordonedAt: at(10), returningSince: {} } }],
    ['starts afresh only once',
      { ...changed, pods: [pod('late', { createdAt: at(11) })], during: { 'read-pods': { at: 12 } } },
      { state: { cordonedAt: at(10), returningSince: { late: at(12) } } }],
    ['of an earlier execution keeps its time', found('2026-12-01T10:00:04Z'), since(4)],
    ['of an earlier execution is no older than the drain', found('2026-12-01T09:00:00Z'), since(0)],
    ['of an earlier execution is not in the future', found('2026-12-01T11:00:00Z'), since(10)],
    ['of an earlier execution does not count once it has been lifted', found('2026-12-01T10:00:04Z', changed), since(10)],
    ["that a sibling's drain set is timed from our first sight", found('2026-12-01T10:00:04Z', { drain: {} }), since(10)],
  ])('%s', checkPass);
});

describe('a pass that is only to cordon', () => {
  const scene = { pods, seen: { cordonOnly: true }, settings: { deadlineSeconds: 300 } };

  test.each([
    ['returns with what is on the node', scene, {
      log: ['cordon', 'read-pods'], waitingFor: 'the pods on node a to be evicted', recheckAt: at(10),
      state: { longestGraceSeconds: 30 },
    }],
    ['returns until 15 s before the deadline', { ...scene, at: 284.999 }, { did: [] }],
    ['evicts from then on', { ...scene, at: 285 }, { did: ['evict web'] }],
  ])('%s', checkPass);
});

describe('a node', () => {
  const silent = { pods: [pod('web', { graceSeconds: 3600 })], node: { unreachableSince: at(100) } };
  const lost = (message) => ({ outcome: 'node-lost', message, did: [] });

  test.each([
    ['is lost when it is deleted or replaced', { node: null }, lost('Node a was deleted or replaced during its drain.')],
    ...['off', 'terminated'].map((power) => [`is lost when its instance is ${power}`,
      { pods, seen: instance(power) }, { ...lost('Instance i-0a is not running, so no pod is left to wait for.'), log: [] }]),
    ['is drained while its instance runs', { pods, seen: instance('on') }, { did: ['evict web'] }],
    ['that is unreachable is drained, and checked again after 5 minutes',
      { ...silent, at: 200 }, { did: ['evict web'], recheckAt: at(400) }],
    ['that is unreachable is not lost before then', { ...silent, at: 399.999 }, { outcome: undefined }],
    ['is lost when it has been unreachable for 5 minutes', { ...silent, at: 400 },
      lost('Node a has been unreachable since 2026-12-01T10:01:40Z, so no pod can confirm its end.')],
  ])('%s', checkPass);
});
