// biome-ignore-all format: tables
import { describe, test } from 'vitest';
import { ADOPTED, annotated, aPdb, at, checkPass, doNotDisrupt, pod } from '../support/drain.ts';

const [web, dns] = [pod('web'), pod('dns', { critical: true })];
const fresh = { node: undefined, cordonedAt: undefined, wave: undefined };
const wave = (number, seconds) => ({ wave: { number, startedAt: at(seconds) } });

describe('a drain', () => {
  const everything = {
    state: fresh,
    drain: { userSteps: { beforeDrain: 'arn', afterDrain: 'arn' } },
    pods: [pod('db', { claims: ['data'] }), dns],
    later: [{ at: 15, pods: [dns] }, { at: 20, pods: [] }],
  };

  test.each([
    ['cordons, checks the group, evicts in two waves, leaves load balancers and waits for volumes', everything, {
      log: [
        'cordon', 'read-pods', 'check-group', 'ask-step beforeDrain', 'read-pdbs', 'evict db', 'read-owners db',
        'evict dns', 'leave-load-balancers', 'heartbeat', 'read-attachments', 'ask-step afterDrain',
      ],
      outcome: 'drained',
      message: 'Node a was drained: 2 pods evicted.',
    }],
    ['asks little about an empty node',
      {}, { log: ['cordon', 'read-pods', 'check-group', 'leave-load-balancers'], outcome: 'drained' }],
    ['reads the budgets once, and evicts the pods of a wave together', { pods: [web, pod('api')] }, {
      log: [
        'cordon', 'read-pods', 'check-group', 'read-pdbs', 'evict web, evict api', 'leave-load-balancers',
        'read-owners web api',
      ],
    }],
    ['evicts a pod that the deadline calls for before it asks anything slow',
      { at: 260, settings: { deadlineSeconds: 300 }, pods: [web], faults: { 'check-group': 'other' } },
      { log: ['cordon', 'read-pods', 'read-pdbs', 'evict web', 'check-group'] }],
  ])('%s', checkPass);
});

describe('the second wave', () => {
  const tight = { settings: { deadlineSeconds: 300 }, pods: [pod('web', { graceEndsAt: at(280) }), dns] };
  const agent = pod('agent', { toleratesCordon: true, labels: {} });
  const stuck = (...more) => ({ pods: [web, agent, pod('dns', { critical: true, toleratesCordon: true }), ...more], pdbs: [aPdb()] });
  const NO = { is: 'refused', byPdb: false, message: 'no' };

  test.each([
    ['has the pods of critical priority',
      { pods: [web, dns] }, { did: ['evict web'], verdicts: { web: 'await-exit: terminating', dns: 'hold: second-wave' } }],
    ['has the pods that tolerate the cordon',
      { pods: [web, pod('agent', { toleratesCordon: true })] }, { did: ['evict web'], state: wave(1, 0) }],
    ['starts once the ordinary pods are gone', { pods: [dns] }, { did: ['evict dns'], state: wave(2, 10) }],
    ['does not wait for a pod that is left alone', { pods: [dns, pod('static', { mirror: true })] }, { did: ['evict dns'] }],
    ['keeps its start', { pods: [dns], state: wave(2, 5) }, { state: wave(2, 5) }],
    ['takes in an ordinary pod that comes late', { pods: [web, dns], state: wave(2, 5) }, { did: ['evict web', 'evict dns'] }],
    ['waits until 5 s before a pod needs its grace period', { ...tight, at: 259.999 }, { did: [] }],
    ['then yields to the deadline', { ...tight, at: 260 }, { did: ['evict dns'] }],
    ['lets its pods of ordinary priority go once only refused pods are left', stuck(),
      { did: ['evict web', 'evict agent'], state: { ...wave(1, 0), earlyWaveSecond: 10 } }],
    ['does not while a pod of the first is stopping', stuck(pod('api', { labels: {} })), { did: ['evict web', 'evict api'] }],
    ['does not while a pod of the first is held', stuck(pod('job', { labels: {}, ...doNotDisrupt() })), { did: ['evict web'] }],
    ['times their refusals from when they were let go', { ...stuck(), at: 900, state: { earlyWaveSecond: 800 }, replies: { 'evict agent': NO } },
      { deleted: ['web'], until: { web: at(990), agent: at(1700), dns: at(172_460) } }],
    ['does not time them afresh when it starts', { pods: [agent], at: 1700, state: { earlyWaveSecond: 800 }, replies: { 'evict agent': NO } },
      { deleted: ['agent'] }],
    ['is named in the report', tight, {
      waitingFor: '1 pod to stop (default/web), until 2026-12-01T10:04:40Z, and for 1 pod that cannot be evicted yet (default/dns, it goes after the ordinary pods), until 2026-12-01T10:04:20Z',
    }],
  ])('%s', checkPass);
});

describe('a wave', () => {
  const refused = { pods: [web], pdbs: [aPdb()] };
  const written = (value) => ({ asked: { annotate: [{ key: 'wave', value }] } });
  const unwritten = { asked: { annotate: [] } };
  const found = (value, drain = ADOPTED) =>
    ({ at: 100, pods: [web], drain, state: { wave: undefined }, node: annotated('wave', value) });

  test.each([
    ['starts with the first eviction', { pods: [web], state: fresh }, { state: wave(1, 10) }],
    ['does not start behind a gate', { pods: [web], state: fresh, node: annotated('pause', 'true') }, { state: { wave: undefined } }],
    ['is written on the Node when it meets a refusal', { ...refused, state: fresh }, written('1 2026-12-01T10:00:10Z')],
    ['is written with its start rounded up', { ...refused, state: wave(2, 3.2) }, written('2 2026-12-01T10:00:04Z')],
    ['is written when only one of its pods is refused',
      { ...refused, pods: [web, pod('api', { labels: {} })] }, written('1 2026-12-01T10:00:00Z')],
    ['is written again when the next one meets a refusal',
      { ...refused, pods: [web, dns], later: [{ at: 12, pods: [dns] }] },
      { asked: { annotate: [{ value: '1 2026-12-01T10:00:00Z' }, { value: '2 2026-12-01T10:00:12Z' }] } }],
    ['is not written for a refusal in the wave before',
      { ...refused, later: [{ at: 12, pods: [] }] }, written('1 2026-12-01T10:00:00Z')],
    ['is not written without a refusal', { pods: [web] }, unwritten],
    ['is taken over by an execution that the sweeper started', found('2 2026-12-01T10:00:50Z'), { state: wave(2, 50) }],
    ['is taken over if it began with the drain', found('1 2026-12-01T10:00:00Z'), { state: wave(1, 0) }],
    ['is taken over if it began just now', found('2 2026-12-01T10:01:40Z'), { state: wave(2, 100) }],
    ['is not taken over by a first execution', found('2 2026-12-01T10:00:50Z', {}), { state: wave(1, 100) }],
    ['is not taken over from an earlier drain', found('2 2026-12-01T09:59:59Z'), { state: wave(1, 100) }],
    ['is not taken over from the future', found('2 2026-12-01T10:01:41Z'), { state: wave(1, 100) }],
    ...['0 2026-12-01T10:00:50Z', '2 soon', '2', ''].map((value) =>
      [`is not taken over from the annotation "${value}"`, found(value), { state: wave(1, 100) }]),
  ])('%s', checkPass);
});
