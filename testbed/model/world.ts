// Everything around the policy in one run of the model: the instances, their actions, and the faults.
import { HEARTBEAT_TIMEOUT_SECONDS } from '../../functions/model/index.ts';
import type { ExecutionRow } from '../chaos/checks/evidence.ts';
import type { Plan, Victim } from '../chaos/plan.ts';
import type { ActionRecord, CapacityRecord, TargetRecord } from '../report/report.ts';
import { Cluster, type Host } from './cluster.ts';
import { Time } from './time.ts';

const OTHER_HOOK_SECONDS = 240;

/** A victim's instance. */
export interface Instance {
  readonly id: string;
  readonly victim: Victim;
  readonly host: Host;
  action?: ActionRecord;
  target?: TargetRecord;
}

type Fault = Plan['faults'][number];

export class World {
  readonly time: Time = new Time();
  readonly plan: Plan;
  readonly cluster: Cluster;
  readonly instances: Instance[] = [];
  readonly executions: ExecutionRow[] = [];
  readonly capacity: CapacityRecord[] = [];
  /** How many replacements the group has yet to put in service. */
  launching = 0;
  readonly #glitches: Plan['glitches'];
  #lostInvocation: Plan['lostInvocation'];

  constructor(plan: Plan) {
    this.plan = plan;
    this.cluster = new Cluster(this.time, plan.workloads);
    this.#glitches = [...plan.glitches];
    this.#lostInvocation = plan.lostInvocation;
  }

  /** How a call fails now, if it does. */
  faultOf(service: Fault['service'], operation?: string): Fault['mode'] | undefined {
    const { seconds } = this.time;
    const glitch = this.#glitches.findIndex((it) => it.operation === operation && it.at <= seconds);
    if (glitch >= 0) return this.#glitches.splice(glitch, 1)[0]?.mode;
    return this.plan.faults.find((it) => it.service === service && it.at <= seconds && seconds < it.at + it.seconds)
      ?.mode;
  }

  /** Whether the invocation that makes this write is the one whose reply Lambda loses. */
  losesInvocation(operation: string): boolean {
    if (operation !== this.#lostInvocation) return false;
    this.#lostInvocation = undefined;
    return true;
  }

  /** Takes an instance to our hook. */
  terminate(instance: Instance): void {
    const open = { closedAt: null, result: null, closedBy: null, heartbeats: [] };
    const action: ActionRecord = { instance: instance.id, transition: 'terminate', hook: 'ours', openedAt: 0, ...open };
    instance.action = action;
    const expire = (): void => {
      const left = (action.heartbeats.at(-1) ?? 0) + HEARTBEAT_TIMEOUT_SECONDS - this.time.seconds;
      if (left < 0.001) this.complete(instance, 'CONTINUE', 'timeout');
      else if (action.closedAt === null) this.time.after(left, expire);
    };
    expire();
  }

  /** Records a heartbeat. Gives whether the action is open. */
  heartbeat({ action }: Instance): boolean {
    return action?.closedAt === null && action.heartbeats.push(this.time.seconds) > 0;
  }

  /** Closes an action, unless it is closed. The instance then goes, is retained, or waits for another tool's hook. */
  complete({ action, host }: Instance, result: string, closedBy: ActionRecord['closedBy']): void {
    if (action?.closedAt !== null) return;
    Object.assign(action, { closedAt: this.time.seconds, result, closedBy });
    if (result === 'ABANDON' && this.plan.retentionPolicy) return;
    const heldFor = this.plan.otherHook && result === 'CONTINUE' ? OTHER_HOOK_SECONDS - this.time.seconds : 0;
    if (heldFor > 0) this.time.after(heldFor, () => this.cluster.kill(host));
    else this.cluster.kill(host);
  }
}
