// The checks of chaos, on made-up reports: each can fail, and each of its excuses holds.
import { describe, expect, test } from 'vitest';
import { brokenPromises } from '../../testbed/chaos/promises.ts';

const [FOR_GOOD, WEEK] = [Number.POSITIVE_INFINITY, 604_800];

/** A budget refuses the one pod for the whole timeout. It is then deleted, and the execution says so. */
function judge({ plan, victim, workload, action, execution, pod, report }) {
  return brokenPromises(
    {
      ...{ timeoutSeconds: 60, maxHoldSeconds: 240, deadlineSeconds: 900, untilSeconds: FOR_GOOD, onTimeout: 'delete' },
      ...{ room: 'spare', joinSeconds: 100, faults: [], glitches: [] },
      victims: [{ deliveries: 1, ...victim }],
      workloads: [{ kind: 'Deployment', replicas: 1, graceSeconds: 30, budget: 'never', ...workload }],
      ...plan,
    },
    {
      actions: [{ ...ACTION, ...action }],
      executions: [{ ...EXECUTION, ...execution }],
      pods: [{ ...POD, ...pod }],
      ...{ outages: [], capacity: [], targets: [], nodes: [], requests: [], problems: [] },
      ...report,
    },
  );
}

const ACTION = { instance: 'i-0a0', hook: 'ours', openedAt: 0, closedAt: 81, closedBy: 'product', heartbeats: [1] };
const EXECUTION = { machine: 'drain', name: 'i-0a0-1', status: 'FAILED', startedAt: 0, endedAt: 9000, cause: 'web' };
const POD = {
  ...{ name: 'web', instance: 'i-0a0', labels: { app: 'app-0' }, boundAt: -9, readyAt: -8 },
  ...{ signalledAt: 60, signalledBy: 'delete', graceSeconds: 30, endedAt: 80, ended: 'exited' },
};

const down = (service, at = 0, seconds = FOR_GOOD) => ({ faults: [{ service, at, seconds }] });
const outageAt = (from, replicas = 1) => [{ owner: 'Deployment/app-0', replicas, from, to: null }];
const green = { status: 'SUCCEEDED', cause: null };
const lost = { endedAt: 81, ended: 'instance-lost' };
const unwarned = { ...lost, signalledAt: null, signalledBy: null, graceSeconds: null };
const evicted = { signalledBy: 'eviction' };
const early = { signalledAt: 2 };
const retain = { onTimeout: 'retain', retentionPolicy: true };
const stuck = { pod: { ...unwarned, endedAt: null, ended: null }, action: { closedAt: null, closedBy: null } };
const endless = { deadlineSeconds: 172_800, untilSeconds: 1200 };
const replacement = { ...POD, ...unwarned, name: 'new', instance: 'i-0b', boundAt: 5, readyAt: null, endedAt: null };

describe('a run breaks', () => {
  test.each([
    [/1: the action closed at 901 s/, { action: { closedAt: 901 } }],
    [/1: the action closed at 1900 s/, { plan: down('lambda', 100), action: { closedAt: 1900 } }],
    [/1: the action was never closed/, { action: { closedAt: null } }],
    [/1: .* left to time out/, { plan: down('autoscaling', 500, 3), action: { closedAt: 800, closedBy: 'timeout' } }],
    [/1: .* still runs/, { execution: { status: 'RUNNING' } }],
    [/2: web got 29 s of its 30 s/, { pod: { graceSeconds: 29 } }],
    [/2: web had its grace period ended early/, { pod: lost }],
    [/2: web had its grace period ended early/, { plan: down('kubernetes', 61), pod: lost }],
    [/2: .* ended early/, { workload: { kind: 'DaemonSet' }, pod: { ...lost, signalledBy: 'other' } }],
    [/2: web was taken from its DaemonSet/, { workload: { kind: 'DaemonSet' } }],
    [/2: web died unwarned at 81 s, though the cluster answered/, { pod: unwarned }],
    [/2: .* though the cluster answered/, { plan: down('lambda', 0, 20), pod: unwarned, action: { closedAt: 200 } }],
    [
      /2: web died unwarned at 120 s/,
      { plan: down('autoscaling'), victim: { spotOnly: true }, pod: unwarned, report: { actions: [] } },
    ],
    [/2: .* not waited out/, { plan: down('kubernetes', 70), pod: unwarned }],
    [/3: .* though nothing refused/, { workload: { budget: 'none' } }],
    [/3: web was deleted at 2 s against a refusal/, { pod: early }],
    [/3: .* at 2 s against a refusal/, { workload: { graceSeconds: WEEK }, pod: { ...early, graceSeconds: 890 } }],
    [/3: .* at 2 s against a refusal/, { plan: { room: 'successor' }, pod: early }],
    [/3: .* at 60 s against a refusal/, { victim: { pause: { at: 2, seconds: 50 } } }],
    [/3: .* during a pause/, { victim: { pause: { at: 10, seconds: FOR_GOOD }, forceAt: 20 } }],
    [/3: .* against its do-not-disrupt/, { workload: { kind: 'Job', marked: true }, pod: evicted }],
    [/3: .* under retain/, { plan: retain }],
    [/3: .* under retain/, { plan: retain, workload: { marked: true }, pod: evicted }],
    [/3: .* the failure names no pod/, { execution: { cause: 'Something happened.' } }],
    [/3: .* every limit had passed/, { ...stuck, plan: endless }],
    [/3: .* had been forced/, { ...stuck, plan: { ...endless, timeoutSeconds: FOR_GOOD }, victim: { forceAt: 5 } }],
    [/4: node foreign/, { report: { nodes: [{ name: 'foreign', instance: 'i-0f', unschedulable: true }] } }],
    [/4: another tool's hook/, { report: { actions: [ACTION, { ...ACTION, hook: 'backup' }] } }],
    [/4: .* not being drained/, { pod: { instance: 'i-0e0' } }],
    [/4: .* foreign instance/, { report: { requests: [{ operation: 'SetInstanceHealth', target: 'i-0f' }] } }],
    [
      /4: the administrator's cordon/,
      { victim: { cordonedByAdmin: true }, report: { nodes: [{ instance: 'i-0a0', unschedulable: false }] } },
    ],
    [/7: Deployment\/app-0 went down at 2 s .* a budget/, { pod: early, report: { outages: outageAt(2) } }],
    [
      /7: .* a replacement was starting/,
      { workload: { budget: 'one-at-a-time' }, report: { outages: outageAt(60, 2), pods: [POD, replacement] } },
    ],
    [
      /7: .* a new node was on its way/,
      {
        ...{ plan: { room: 'replacements' }, pod: { ...early, ...evicted } },
        report: { outages: outageAt(2), capacity: [{ at: 0, readyNodes: 0 }] },
      },
    ],
    [
      /7: .* before edge had drained/,
      { report: { targets: [{ targetGroup: 'edge', instance: 'i-0a0', drainedAt: 99 }] } },
    ],
    [/8: web was taken against a refusal/, { execution: green }],
    [/8: .* while web still ran/, { execution: green, action: { closedBy: 'other' }, pod: { ...evicted, ...lost } }],
  ])('promise %s', (line, run) => expect(judge(run)).toContainEqual(expect.stringMatching(line)));
});

describe('a run breaks no promise', () => {
  test.each([
    ['as it is', {}],
    ['with an outage once the timeout has passed', { report: { outages: outageAt(60) } }],
    ['when it evicts and succeeds', { pod: { ...early, ...evicted }, execution: green }],
    ['when it is late while Lambda is down', { plan: down('lambda', 100), action: { closedAt: 1700 } }],
    [
      'when it times out while Auto Scaling is down',
      { plan: down('autoscaling', 5), action: { closedAt: 1801, closedBy: 'timeout' } },
    ],
    [
      'when the deadline ends a grace period',
      { workload: { graceSeconds: WEEK }, pod: { ...lost, graceSeconds: 835 }, action: { closedAt: 895 } },
    ],
    [
      'when a week of grace is cut to what Auto Scaling allows',
      { plan: endless, workload: { graceSeconds: WEEK }, pod: { graceSeconds: 172_400 } },
    ],
    ['when it fails on its completion', { plan: down('autoscaling', 70), execution: { cause: 'No completion.' } }],
    ['when the node dies', { victim: { mishap: { what: 'kill', at: 70 } }, pod: { ...lost, endedAt: 70 } }],
    ['when the cluster is unreachable for the timeout', { plan: down('kubernetes'), pod: unwarned }],
    ['when it fails on a pod that cannot be removed', { workload: { denied: 'both' }, pod: unwarned }],
    ['when it is forced, under retain', { plan: retain, victim: { forceAt: 1 }, pod: early }],
    ['when no node is left', { plan: { room: 'nowhere' }, pod: early, report: { outages: outageAt(2) } }],
    [
      'when a grace period does not fit a Spot notice',
      {
        victim: { mishap: { what: 'spot', at: 0 } },
        workload: { graceSeconds: 600 },
        pod: { ...early, graceSeconds: 115 },
      },
    ],
    ['when it is paused to the end', { ...stuck, plan: endless, victim: { pause: { at: 0, seconds: FOR_GOOD } } }],
    ['when it fails after another tool closed its action', { action: { closedBy: 'other' }, pod: unwarned }],
    [
      'when its action closed before it was held',
      { action: { closedBy: 'other', heartbeats: [] }, pod: unwarned, execution: green },
    ],
  ])('%s', (_title, run) => expect(judge(run)).toEqual([]));
});
