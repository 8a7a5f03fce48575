// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { annotated, aPdb, at, checkPass, doNotDisrupt, playPass, pod } from '../support/drain.ts';

const web = pod('web');
const job = pod('job', { ...doNotDisrupt(), runsToCompletion: true });
/** Refused since the drain began. */
const blocked = (seconds, state, more) => ({ at: seconds, pods: [web], pdbs: [aPdb()], state: { refusals: { web: [0, 1] }, ...state }, ...more });
const starting = { elsewhere: [pod('new', { nodeName: 'b', ready: false, createdAt: at(0) })] };
const REMEDY = 'kubectl annotate node a eks-node-lifecycle/pause=true pauses it, and eks-node-lifecycle/force=true overrides now.';
const TEXT = `The drain of node a is blocked: default/web, budget default/web: no room. If nothing changes, it overrides that at drain.timeout, 2026-12-01T10:15:00Z. ${REMEDY}`;

describe('the Event DrainBlocked', () => {
  const none = { asked: { announce: [] } };
  const written = { asked: { announce: [{}] } };
  const says = (text, ...pods) => ({ asked: { announce: [{ events: [{}, ...pods.map((pod) => ({ pod }))].map((it) => ({ ...it, message: expect.stringContaining(text) })) }] } });

  test.each([
    ['is not written for 30 s, and the drain comes back then', blocked(29.999), { ...none, recheckAt: at(30), asked: { announce: [], 'read-peers': [] } }],
    ['says what refuses, when the limit is, and how to pause or force', blocked(30), { ...says(TEXT, web), state: { announcedAt: at(30) } }],
    ['is timed from the first refusal', blocked(500, { refusals: undefined }), { ...none, recheckAt: at(530) }],
    ['comes after a third of a short wait', blocked(10, {}, { settings: { timeoutSeconds: 30 } }), written],
    ['names the deadline where that comes first', blocked(30, {}, { settings: { deadlineSeconds: 300 } }), says('for the deadline, 2026-12-01T10:04:20Z', web)],
    ['says that a rotation stops', blocked(30, {}, { drain: { kind: 'rotation' } }), says('it stops at drain.timeout', web)],
    ['is written for a protected pod', { at: 30, pods: [job] }, says('at drain.maxHold, 2026-12-01T11:00:00Z', job)],
    ['is not for a protection that lapses in time', { at: 30, pods: [pod('job', doNotDisrupt('70m'))] }, none],
    ["is written on the Node alone for a user's step", {
      at: 30, pods: [web], drain: { userSteps: { beforeDrain: 'arn' } }, answers: { beforeDrain: { notDone: 'busy' } },
      state: { beforeDrain: { askedAt: at(0), over: false } },
    }, says('the step beforeDrain (busy). If nothing changes, it overrides that at drain.timeout')],
    ['is not written for a budget that is recovering', blocked(1499.999, {}, starting), none],
    ['unless that has made no progress for a third of its wait', blocked(1500, {}, starting), says('at drain.maxHold, 2026-12-01T11:15:00Z', web)],
    ['is not written during a pause', { at: 30, pods: [job], node: annotated('pause', 'true') }, none],
    ['is not renewed for 5 minutes', blocked(329.999, { announcedAt: at(30) }), none],
    ['is renewed then', blocked(330, { announcedAt: at(30) }), written],
    ['is renewed less often in a long drain', blocked(86_400, { announcedAt: at(84_600.001) }, { settings: { timeoutSeconds: null } }), none],
    ['but twice within the hour for which it is kept', blocked(86_400, { announcedAt: at(84_600) }, { settings: { timeoutSeconds: null } }), written],
    ['is written at once for a refusal that has come up since', blocked(130, { announcedAt: at(120), refusals: { web: [100] } }), written],
    ["does not ask again for a budget's pods that could not be read", blocked(30, {}, { faults: { 'read-peers web': 'other' } }),
      { did: ['evict web', 'read-peers web'], error: 'read-peers web failed' }],
  ])('%s', checkPass);

  test('names the nearest limit on the Node, and fits however many pods there are', () => {
    const pods = Array.from({ length: 110 }, (_, n) => pod(`${n}`.padEnd(253, 'x'), { ...doNotDisrupt(), runsToCompletion: n < 109 }));
    const [{ message }, ...ofPods] = playPass({ at: 30, pods }).asked.announce[0].events;
    expect(message).toMatch(/blocked: default\/109x.*and 107 more. If nothing changes, it overrides that at drain.timeout/);
    expect([message.length <= 1000, ofPods.length]).toEqual([true, 110]);
  });
});

describe('the message before an override', () => {
  const told = (seconds, state, more) => blocked(seconds, { announcedAt: at(seconds - 1), ...state }, { drain: { notifies: true }, ...more });
  const none = { asked: { notify: [] } };

  test.each([
    ['waits for a third of the wait, and the drain comes back then', told(299.999), { ...none, recheckAt: at(300) }],
    ['is sent then', told(300), { asked: { notify: [{ name: 'blocked-i-0a-2026-12-01T100000Z', text: TEXT }] }, state: { notified: true } }],
    ['is named after the cordon, which every execution sees', told(300, {}, { node: annotated('cordoned', '2026-12-01T10:00:07Z') }),
      { asked: { notify: [{ name: 'blocked-i-0a-2026-12-01T100007Z' }] } }],
    ['is sent once', told(600, { notified: true }), none],
    ['is left to the next pass if it fails', told(300, {}, { answers: { notice: { sent: false } } }), { asked: { notify: [{}] }, state: { notified: undefined } }],
    ['needs a topic', told(300, {}, { drain: {} }), none],
    ['is not sent where nothing will be overridden', told(300, {}, { settings: { onTimeout: 'retain' } }), none],
    ['is not sent for a budget that is recovering', told(600, {}, starting), none],
    ['is sent for a protected job', told(1200, {}, { pods: [job] }), { asked: { notify: [{}] } }],
  ])('%s', checkPass);
});
