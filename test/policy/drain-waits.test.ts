// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { ADOPTED, annotated, aPdb, at, checkPass, doNotDisrupt, pod } from '../support/drain.ts';

const stopping = (name, seconds) => pod(name, { graceEndsAt: at(seconds) });
const drained = { outcome: 'drained' };

describe('the wait for pods', () => {
  const job = pod('job', { ...doNotDisrupt(), runsToCompletion: true });
  const dns = pod('dns', { critical: true });
  const retain = (...pods) => ({ at: 3600, pods, settings: { onTimeout: 'retain', timeoutSeconds: null } });
  const goesOn = { outcome: undefined, waitingFor: expect.any(String) };

  test.each([
    ['names the last end of a grace period, and checks again when the first is overdue',
      { pods: [stopping('a', 500), stopping('b', 100)] },
      { waitingFor: '2 pods to stop (default/a; default/b), until 2026-12-01T10:08:20Z', recheckAt: at(160), polled: false }],
    ['names no time past the deadline', { pods: [stopping('a', 500)], settings: { deadlineSeconds: 300 } },
      { waitingFor: '1 pod to stop (default/a), until 2026-12-01T10:04:55Z' }],
    ['names first the held pod that goes first', { pods: [job, pod('web')], pdbs: [aPdb()] }, {
      waitingFor: '2 pods that cannot be evicted yet (default/web, budget default/web: no room; default/job, protected by karpenter.sh/do-not-disrupt), until 2026-12-01T10:15:00Z',
      polled: true,
    }],
    ['under retain lets a terminating pod finish first', retain(job, stopping('web', 3700)), goesOn],
    ['under retain goes on for a pod that may yet go', retain(job, pod('web', doNotDisrupt())), goesOn],
    ['under retain goes on during a pause', { ...retain(job), at: 172_470, node: annotated('pause', 'true') }, goesOn],
    ['under retain does not wait for a second wave that will never start', retain(job, dns), { did: [], outcome: 'retained' }],
    ['under retain names the pod that stays before those that only wait for it', retain(dns, job),
      { message: expect.stringMatching(/^2 pods could not be evicted \(default\/job, .*; default\/dns, /) }],
    ['under retain goes on for the second wave when only its own pod stays',
      retain({ ...job, critical: true }, pod('dns', { ...doNotDisrupt(), critical: true })), goesOn],
  ])('%s', checkPass);
});

describe('the load balancers', () => {
  const left = (seconds) => ({ asked: { 'leave-load-balancers': [{ by: at(seconds) }] } });
  const stays = { asked: { 'leave-load-balancers': [] } };
  const answers = { loadBalancers: { wait: { waitingFor: 'traffic to end', recheckAt: at(20), polled: true } } };

  test.each([
    ['are left once every pod is evicted', { pods: [pod('web')] }, left(50)],
    ['are not left while a pod is held', { pods: [pod('web', doNotDisrupt())] }, stays],
    ['are not left behind a gate', { node: annotated('pause', 'true') }, stays],
    ['are not left with waitForLoadBalancers off', { settings: { waitForLoadBalancers: false } }, { ...stays, ...drained }],
    ['are left at once on a Spot warning, but give way to a held pod',
      { at: 880, drain: { kind: 'spot' }, pods: [pod('web', doNotDisrupt())] }, left(900)],
    ['drain while the pods stop', { answers, pods: [stopping('web', 30)] },
      { waitingFor: '1 pod to stop (default/web), until 2026-12-01T10:00:30Z, and for traffic to end', recheckAt: at(20) }],
    ['hold an empty node', { answers }, { waitingFor: 'traffic to end' }],
  ])('%s', checkPass);
});

describe('an empty node', () => {
  const seen = { cannotWatch: true };

  test.each([
    ['is held for 2 s after the cordon', { at: 1.999, seen },
      { waitingFor: 'pods that the scheduler may still be binding', recheckAt: at(2), state: { emptyAt: undefined } }],
    ['is drained then', { at: 2 }, { ...drained, message: 'Node a was drained: 0 pods evicted.', state: { emptyAt: at(2) } }],
    ['is not held if that would take it to the deadline', { at: 1, settings: { deadlineSeconds: 7 } }, drained],
    ['has a pod evicted that is bound meanwhile', { at: 1, later: [{ pods: [pod('web')] }] }, { did: ['evict web'] }],
  ])('%s', checkPass);
});

describe('volumes', () => {
  const attached = (volume, nodeName = 'a') => ({ uid: volume, nodeName, volume });
  const attachments = [attached('pv-1'), attached('pv-2'), attached('pv-3', 'b')];
  const scene = (more) => ({ attachments, node: { hasVolumes: true }, ...more });
  const waits = { waitingFor: 'volumes to detach (pv-1; pv-2), until 2026-12-01T10:05:10Z' };
  const unread = { ...drained, asked: { 'read-attachments': [] } };
  const agent = pod('agent', { controller: { kind: 'DaemonSet', uid: 'agent' }, claims: ['logs'] });
  const inUse = (...names) => ({ answers: { volumesInUse: { names } } });

  test.each([
    ['are waited for when the Node lists some', scene(), waits],
    ['are waited for when a pod had a claim',
      { attachments, pods: [pod('web'), pod('db', { claims: ['data'] })], later: [{ pods: [] }] }, waits],
    ['are waited for when an earlier execution may have seen a claim', { attachments, drain: ADOPTED }, waits],
    ['are not read when no pod had a claim', { attachments, pods: [pod('web')], later: [{ pods: [] }] }, unread],
    ['are not read for the claim of a pod that stays', { attachments, pods: [agent] }, unread],
    ['are not read with waitForVolumes off', scene({ settings: { waitForVolumes: false } }), unread],
    ['of other nodes are not waited for', scene({ attachments: [attached('pv-3', 'b')] }), { ...drained, asked: { 'read-volumes': [] } }],
    ['of the pods that go on running are looked up',
      scene({ pods: [agent, pod('done', { finished: true })] }), { asked: { 'read-volumes': [{ pods: [agent] }] } }],
    ['of those pods are not named', scene(inUse('pv-1')), { waitingFor: 'volumes to detach (pv-2), until 2026-12-01T10:05:10Z' }],
    ['of those pods are not waited for', scene(inUse('pv-1', 'pv-2')), { ...drained, state: { warnings: [] } }],
    ['are waited for until 5 minutes after the last pod', scene({ at: 309.999, state: { emptyAt: at(10) } }), { outcome: undefined }],
    ['are then only a warning', scene({ at: 310, state: { emptyAt: at(10) } }),
      { ...drained, state: { warnings: ['Volumes were still attached 5 minutes after the last pod stopped: pv-1; pv-2.'] } }],
  ])('%s', checkPass);
});

describe('a pass watches', () => {
  const slow = (seconds, more) => ({ at: seconds, pods: [stopping('web', 5000)], ...more });
  // The pod counts as gone at 160 s.
  const soon = (seconds, seen) => ({ at: seconds, pods: [stopping('web', 100)], seen });
  const until = (seconds) => ({ watchUntil: at(seconds), waitingFor: expect.any(String) });
  const held = pod('held', doNotDisrupt());

  test.each([
    ['until it must return', slow(10), until(50)],
    ["until the drain's first minute is over", slow(30), until(60)],
    ['not at all after that', slow(100), until(60)],
    ['for 10 s after an eviction', { at: 100, pods: [pod('web')] }, until(110)],
    ['no longer than the deadline', slow(10, { settings: { deadlineSeconds: 35 } }), until(30)],
    ['no longer than the next heartbeat allows', slow(10, { state: { hook: { heartbeatSeconds: 30, globalSeconds: 3000 } } }), until(30)],
    ['no longer than the next check', { pods: [stopping('web', -40)] }, until(20)],
    ['not at all when it has too many nodes', slow(10, { seen: { cannotWatch: true } }), until(10)],
    ['for 5 s when no watch shows the end of the wait', { pods: [held] }, until(15)],
    ['for 5 s after an eviction then', { pods: [held, pod('web')], during: { 'evict web': { at: 12 } } }, until(17)],
    ['through a wait of under 2.5 s, and then decides again', soon(157.501), { watchUntil: at(160), waitingFor: undefined }],
    ['through no longer wait', soon(157.5), until(60)],
    ['through no short wait that ends as it must return', soon(158, { returnBy: at(160) }), until(60)],
    ['through no short wait once the watch has broken', soon(158, { watchBroke: true }), until(60)],
    ['through no short wait that only a new pass can end', { at: 899, pods: [held] }, until(60)],
  ])('%s', checkPass);
});
