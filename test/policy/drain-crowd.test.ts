// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { seedState } from '../../functions/model/index.ts';
import { isHeartbeatDue, waitSeconds, watchLimit } from '../../functions/policy/deadlines.ts';
import { concludeDrain, decideSearch, groupNoteFor, nextPollAt, sharesSearch } from '../../functions/policy/drain/index.ts';
import { aDrain, aNode, annotated, at, checkPass, pod, T0 } from '../support/drain.ts';

const HOOK = { comesInCrowds: true };
const noting = (key, note, uid = 'other') => aNode({ uid, ...annotated(key, typeof note === 'string' ? note : JSON.stringify(note)) });

describe("another drain's note on the group, at 20 s,", () => {
  const fine = (seconds, more) => ({ group: 'workers', at: at(seconds), leaving: 0, ...more });
  const cordoning = (seconds) => fine(seconds, { lacks: { is: 'siblings' } });
  const short = fine(19, { lacks: { is: 'capacity', ready: 1, desired: 2 } });

  test.each([
    ['stands in for a read', [fine(16)], {}, 0],
    ['passes on a lack of capacity', [short], {}, 0],
    ['yields to a later one', [fine(16), short], {}, 1],
    ['expires after 5 s', [fine(15)], {}, undefined],
    ['lasts longer in a large crowd', [fine(13.001, { leaving: 100 })], {}, 0],
    ['lasts only so much longer', [fine(13, { leaving: 100 }), fine(5, { leaving: 5000 })], {}, undefined],
    ['is left 15 s to cordon the others', [cordoning(5.001)], {}, 0],
    ['is left no longer', [cordoning(5)], {}, undefined],
    ['that is still cordoning yields to one that has done so', [cordoning(19), fine(18)], {}, 1],
    ['is no use if it may be from before the event', [fine(18.9)], { startedAt: at(18) }, undefined],
    ['is no use from another group', [fine(19, { group: 'others' })], {}, undefined],
    ['is no use from the future', [fine(71)], {}, undefined],
    ['is no use on the way to the pool if it has not looked there', [fine(19)], { comesBack: true }, undefined],
    ['is of use then if it has', [fine(19, { withPool: true })], { comesBack: true }, 0],
    ['is passed over when it has been spoiled', ['{', '"text"', fine(19, { lacks: { is: 'new' } }), fine(17)], {}, 3],
  ])('%s', (_title, notes, fields, index) => {
    const nodes = notes.map((note) => noting('group-note', note));
    expect(groupNoteFor(aDrain({}, {}, fields), nodes, at(20), 0.5)).toEqual(notes[index]);
  });
});

test.each([
  ['is shared among 11 target groups', aDrain(), 11, 0, true],
  ['is not worth sharing among 10', aDrain(), 10, 0, false],
  ['is not begun again by a drain that has begun alone', aDrain({}, { balancers: { startedAt: T0, searchedTo: 'arn:a', searched: false, holding: [], pauseMs: 200, notBefore: 0 } }), 100, 0, false],
  ['is not shared after a Spot warning', aDrain({}, {}, { kind: 'spot' }), 100, 0, false],
  ['is not shared when the deadline leaves too little time', aDrain({ deadlineSeconds: 454 }), 100, 0, false],
  ['is shared when it leaves just enough', aDrain({ deadlineSeconds: 455 }), 100, 0, true],
  ['is waited for during half of the time that is left, at most', aDrain({ deadlineSeconds: 505 }), 100, 100, false],
  ['is waited for during 5 minutes', aDrain(), 100, 299, true],
  ['is then made alone', aDrain(), 100, 300, false],
  ['is waited for longer where there are very many', aDrain(), 1000, 749, true],
])('the search %s', (_title, drain, targetGroups, seconds, shares) => {
  expect(sharesSearch(drain, targetGroups, T0, at(seconds))).toBe(shares);
});

describe('a drain that began to leave its load balancers at 10 s, at 100 s,', () => {
  const claim = (seconds, more) => ({ vpcId: 'vpc-1', claimedAt: at(seconds), at: at(seconds), searchedTo: '', searched: false, found: [], ...more });
  const running = (seconds, instances = ['i-0a'], more = {}) => claim(seconds, { covers: { instances, since: at(seconds) }, ...more });
  const ended = (seconds, instances, more) => running(seconds, instances, { searched: true, found: ['arn:a'], ...more });
  const [CLAIM, WAIT, YIELD, USE] = [{ do: 'claim' }, { do: 'wait', withdraws: false }, { do: 'wait', withdraws: true }, { do: 'use', found: ['arn:a'] }];
  const SEARCH = 'search';

  test.each([
    ['claims a search when there is none', undefined, [], CLAIM],
    ['takes what a search has found', undefined, [ended(10)], USE],
    ['takes that though it has a search of its own', running(90), [ended(10)], USE],
    ['takes nothing from a search that began before it', undefined, [ended(9.999)], CLAIM],
    ['takes nothing from a search for other instances', undefined, [ended(20, ['i-0b'])], CLAIM],
    ['takes nothing from another VPC', undefined, [ended(20, undefined, { vpcId: 'vpc-2' })], CLAIM],
    ['takes what a search of every VPC has found', undefined, [ended(20, undefined, { vpcId: undefined })], USE],
    ['takes nothing from a spoiled note, or one from the future', undefined, ['{}', ended(200)], CLAIM],
    ['waits for a search that runs', undefined, [running(90)], WAIT],
    ['waits for one that is not for it too, to spare the limit', undefined, [running(90, ['i-0b'])], WAIT],
    ['does not wait for one that has stalled', undefined, [running(40)], CLAIM],
    ['searches if its claim is the first', claim(95), [claim(96)], SEARCH],
    ['yields to an earlier claim', claim(96), [claim(95)], YIELD],
    ['yields to a later claim whose search has begun', claim(95), [running(96)], YIELD],
    ['settles a tie as the other does', claim(95), [claim(95)], YIELD],
    ['goes on with its own search, however slow', running(20), [running(15, ['i-0b'], { at: at(99) })], SEARCH],
    ['does not go on with one from an earlier drain of its node', running(5, undefined, { at: at(99) }), [], CLAIM],
  ])('%s', (_title, own, others, expected) => {
    const nodes = [...(own ? [noting('search-note', own, 'node-uid')] : []), ...others.map((note) => noting('search-note', note, 'a-uid'))];
    const step = decideSearch(aDrain({}, { vpcId: 'vpc-1' }), nodes, at(10), at(100));
    expect(step).toEqual(expected === SEARCH ? { do: SEARCH, note: own } : expected);
  });
});

test.each([
  ['at once by a drain that is alone', aDrain(), 30, 30],
  ['after 10 s at first, in a crowd', aDrain({}, { crowded: true }), 2, 12],
  ['after as long as it has waited', aDrain({}, { crowded: true }), 30, 60],
  ['after 45 s at most', aDrain({}, { crowded: true }), 200, 245],
  ['freely in the last minute', aDrain({ deadlineSeconds: 285 }, { crowded: true }), 200, 220],
  ['at once on the way to the warm pool', aDrain({}, { crowded: true }, { comesBack: true }), 30, 30],
])('load balancers are polled again %s', (_title, drain, seconds, next) => {
  expect(nextPollAt(drain, T0, at(seconds))).toBe(at(next));
});

test.each([
  ['5 minutes', 1800, {}, 300],
  ['a third of a shorter timeout', 600, {}, 200],
  ['a minute while the timeout is unknown', undefined, {}, 60],
  ['a minute if the instance will serve again', 1800, { comesBack: true }, 60],
])("a crowd's heartbeat is due after %s", (_title, heartbeatSeconds, fields, seconds) => {
  const drain = aDrain({}, { crowded: true, hook: heartbeatSeconds && { heartbeatSeconds, globalSeconds: 60_000 } }, fields);
  expect([seconds - 0.001, seconds].map((it) => isHeartbeatDue(drain, at(it)))).toEqual([false, true]);
});

describe('the next pass', () => {
  const throttled = { crowded: true, heartbeatAt: undefined, failingSince: T0 };
  test.each([
    ['follows a throttled first heartbeat after 2 to 6 s', aDrain({}, throttled, HOOK), 0, [2, 5]],
    ['comes much later the next time', aDrain({}, throttled, HOOK), 4, [12, 29]],
    ['comes within a minute', aDrain({}, throttled, HOOK), 60, [22, 54]],
    ['comes within a twentieth of the time that is left', aDrain({ deadlineSeconds: 165 }, throttled, HOOK), 60, [4, 4]],
    ['keeps its pace once a heartbeat has succeeded', aDrain({}, { crowded: true }, HOOK), 4, [1, 1]],
    ['keeps its pace in a drain that sends no heartbeat', aDrain({}, { crowded: true, heartbeatAt: undefined }), 4, [1, 1]],
    ["is in time to read the hook's limits", aDrain({}, { hookDueAt: at(3015) }, HOOK), 3001, [14, 14]],
  ])('%s', (_title, drain, seconds, waits) => {
    expect([0, 0.999].map((jitter) => waitSeconds(drain, at(seconds), Infinity, jitter))).toEqual(waits);
  });

  test('is not kept from them by a watch', () => expect(watchLimit(aDrain({}, { hookDueAt: at(15) }))).toBe(at(15)));
});

describe('a drain', () => {
  const first = { state: { cordonedAt: undefined }, drain: HOOK, answers: { group: { lacks: { is: 'siblings' } } } };
  const gone = { crowded: true, groupReady: true, running: 'default/web', heartbeatAt: T0 };
  const seen = { machineVouches: true };
  const heartbeats = (count) => ({ asked: { heartbeat: Array(count).fill({ do: 'heartbeat' }) } });

  test.each([
    ['suspects a crowd when another has cordoned its Node', { ...first, node: annotated('cordoned', '2026-12-01T10:00:01Z') }, { state: { crowded: true } }],
    ["suspects none from an administrator's cordon", first, { state: { crowded: undefined } }],
    ['believes its own read of the group', { state: { crowded: true }, answers: { group: { crowded: false } } }, { state: { crowded: false } }],
    ['in a crowd leaves the last heartbeat to its completion', { state: gone, seen }, { outcome: 'drained', state: { running: 'default/web' }, ...heartbeats(0) }],
    ['sends it when it is alone', { state: { ...gone, crowded: false }, seen }, { outcome: 'drained', state: { running: '' }, ...heartbeats(1) }],
    ['sends it for a machine of an earlier release', { state: gone }, { outcome: 'drained', state: { running: '' }, ...heartbeats(1) }],
    ['sends it when it has more to wait for', { state: gone, seen, answers: { loadBalancers: { wait: { waitingFor: 'targets', recheckAt: at(99) } } } },
      { waitingFor: 'targets', state: { running: '' }, ...heartbeats(1) }],
    ['sends none while a pod runs', { state: gone, seen, pods: [pod('web', { graceEndsAt: at(30) })] }, heartbeats(0)],
  ])('%s', checkPass);

  test.each([
    ['asks its machine to fail if the action is closed', 'drained', { running: 'default/web' }, expect.stringContaining('i-0a when it was (default/web)')],
    ['asks nothing once a heartbeat has followed the pods', 'drained', { running: '' }, undefined],
    ['asks nothing when it fails anyway', 'drained', { running: 'default/web', deleted: 1 }, undefined],
    ['asks nothing about a lost node', 'node-lost', { running: 'default/web' }, undefined],
  ])('%s', (_title, outcome, state, cause) => {
    const input = { ...seedState('terminate', 900), event: {} };
    expect(concludeDrain(input, aDrain({}, state), { outcome, message: '' }, at(10), 0).next.unvouched).toEqual(cause);
  });
});
