// What each step of a timeline does.
import { randomUUID } from 'node:crypto';
import { InputError } from '../../infra/config/input-error.ts';
import { serviceEvent } from '../aws/event.ts';
import type { Execution } from '../aws/execution.ts';
import { addVersion, type Instance } from '../aws/group.ts';
import { TRANSITIONS } from '../aws/lifecycle-action.ts';
import { listOf, selects } from '../aws/service.ts';
import { formatSeconds } from '../report/format.ts';
import type { Step, StepOf } from '../scenario/steps.ts';
import { ownHooks, type Stage } from './stage.ts';

const SPOT_NOTICE_MS = 120_000;

const say = ({ world }: Stage, text: string): void => world.recorder.say('scenario', text);

function instanceIn({ cloud }: Stage, id: string): Instance {
  const instance = cloud.autoScaling.instances.get(id);
  if (!instance) throw new InputError(`A step names ${id}, which has not been launched by then`);
  return instance;
}

function instanceOfNode(stage: Stage, name: string): Instance {
  const id = stage.cluster.nodes.instanceNamed(name);
  const instance = id
    ? instanceIn(stage, id)
    : [...stage.cloud.autoScaling.instances.values()].find(({ boot }) => boot.node === name);
  if (!instance) throw new InputError(`A step names the node ${name}, which has not joined by then`);
  return instance;
}

function kill(stage: Stage, instance: Instance): void {
  if (instance.power !== 'terminated') stage.world.recorder.say('EC2', `loses ${instance.id}`);
  stage.cloud.autoScaling.kill(instance);
}

/** A rotation runs for every instance that its input does not rule out. */
function runsFor({ record, input }: Execution, { id, group }: Instance): boolean {
  if (record.name.includes(id) || input.includes(`"${id}"`)) return true;
  const { groups, instances } = JSON.parse(input) ?? {};
  return record.machine === 'rotate' && selects(groups, group.name) && listOf(instances).length === 0;
}

const STEPS: { readonly [Name in Step['step']]: (step: StepOf<Name>, stage: Stage) => unknown } = {
  terminate: (step, stage) => stage.cloud.autoScaling.terminate(instanceIn(stage, step.terminate), step),
  launch: (step, { cloud, scenario }) =>
    cloud.autoScaling.launch({ ...step, id: step.launch, group: step.group ?? scenario.firstGroup }, step),
  replaceRootVolume: (step, stage) =>
    stage.cloud.autoScaling.replaceRootVolume(instanceIn(stage, step.replaceRootVolume), step.deliver),
  spot({ spot: id, late, deliver }, stage) {
    const instance = instanceIn(stage, id);
    const resource = `arn:aws:ec2:${instance.zone}:instance/${id}`;
    const detail = { 'instance-id': id, 'instance-action': 'terminate' };
    const event = serviceEvent('aws.ec2', 'EC2 Spot Instance Interruption Warning', resource, detail);
    const warn = (): void => {
      for (let delivery = 0; delivery < deliver; delivery++) stage.cloud.bus.put(event);
    };
    instance.spot = true;
    stage.world.recorder.say('EC2', `will reclaim ${id} in two minutes`);
    stage.agenda.after(SPOT_NOTICE_MS, () => kill(stage, instance));
    if (late > 0) stage.agenda.after(late, warn);
    else warn();
  },
  kill: (step, stage) => kill(stage, instanceIn(stage, step.kill)),
  kubeletDown({ kubeletDown: name }, stage) {
    say(stage, `silences the kubelet of node ${name}`);
    stage.cluster.nodes.silence(instanceOfNode(stage, name).id);
  },
  async kubeletUp({ kubeletUp: name }, stage) {
    const { id, power } = instanceOfNode(stage, name);
    if (power === 'running') await stage.cluster.nodes.resume(name, id);
    else say(stage, `cannot start the kubelet of node ${name}, whose instance is ${power}`);
  },
  join({ join: id, node }, { cloud: { autoScaling }, scenario, boots }) {
    const instance = autoScaling.instances.get(id) ?? autoScaling.add({ id, group: scenario.firstGroup });
    if (instance.power !== 'running') throw new InputError(`${id} cannot join: it has been ${instance.power}`);
    return boots.join(instance, node);
  },
  apply({ apply }, stage) {
    say(stage, `applies ${apply.map(({ kind, metadata }) => `${kind} ${metadata.name}`).join(', ')}`);
    return stage.cluster.objects.apply(apply);
  },
  delete(step, stage) {
    say(stage, `deletes ${step.delete.kind} ${step.delete.name}`);
    return stage.cluster.objects.delete(step.delete);
  },
  evictPods({ evictPods: pods }, stage) {
    say(stage, `evicts pods from node ${pods.node}, as another tool`);
    return stage.cluster.otherTool.remove(pods, 'eviction');
  },
  deletePods({ deletePods: pods }, stage) {
    say(stage, `deletes pods from node ${pods.node}, as another tool`);
    return stage.cluster.otherTool.remove(pods, 'delete');
  },
  fault(step, stage) {
    const span = step.times
      ? `${step.times} call(s)`
      : step.for === undefined
        ? 'good'
        : formatSeconds(step.for / 1000);
    say(stage, `breaks ${step.fault}${step.operation ? ` ${step.operation}` : ''} (${step.mode}) for ${span}`);
    stage.world.faults.begin(step.fault, step.mode, step);
  },
  paging({ paging }, { cluster }) {
    cluster.proxy.paging.size = paging.size;
  },
  abort({ abort: subject }, stage) {
    const instance = subject.startsWith('i-') ? instanceIn(stage, subject) : undefined;
    say(stage, `stops the executions of ${subject}`);
    for (const execution of stage.cloud.stepFunctions.running) {
      if (instance ? runsFor(execution, instance) : execution.record.machine === subject) execution.stop();
    }
  },
  event: ({ event }, { cloud }) => cloud.bus.put(event),
  rotate({ rotate: input }, { cloud: { stepFunctions } }) {
    const machine = stepFunctions.named('rotate');
    if (!machine) throw new InputError('A step starts a rotation, and the stack has no rotate machine');
    stepFunctions.start(machine.arn, randomUUID(), JSON.stringify(input ?? {}));
  },
  resize({ resize: name, desired: stated, by, max }, stage) {
    const group = stage.cloud.autoScaling.group(name);
    const desired = by === undefined ? stated : Math.max(group.min, group.desired + by);
    group.max = max ?? Math.max(group.max, desired ?? 0);
    group.desired = Math.min(desired ?? group.desired, group.max);
    say(stage, `sets group ${name} to ${group.desired} of at most ${group.max}`);
    stage.cloud.autoScaling.keepCapacity(group);
  },
  newTemplate(step, stage) {
    const group = stage.cloud.autoScaling.group(step.newTemplate);
    addVersion(group, step);
    say(stage, `gives group ${group.name} version ${group.version} of its template`);
  },
  tag({ tag: name, tags, only }, stage) {
    const group = stage.cloud.autoScaling.group(name);
    const unknown = only ? [...group.tags.keys()].map((key): [string, null] => [key, null]) : [];
    for (const [key, value] of Object.entries({ ...Object.fromEntries(unknown), ...tags })) {
      say(stage, value === null ? `removes the tag ${key} from group ${name}` : `tags group ${name} ${key}=${value}`);
      if (value === null) group.tags.delete(key);
      else group.tags.set(key, { value, propagates: group.tags.get(key)?.propagates ?? false });
    }
  },
  complete({ complete: id, result }, stage) {
    const instance = instanceIn(stage, id);
    const ours = ownHooks(stage, instance.group).map((hook) => hook.LifecycleHookName);
    const action = stage.cloud.autoScaling.waits.of(instance).find(({ record }) => ours.includes(record.hook));
    say(stage, action ? `completes the action of ${id}` : `finds no action of ${id} to complete`);
    action?.close(result, 'other');
  },
  deleteHook({ deleteHook: name, transition }, stage) {
    const { autoScaling } = stage.cloud;
    const group = autoScaling.group(name);
    say(stage, `deletes the ${transition} hook of group ${name}`);
    for (const hook of ownHooks(stage, group)) {
      if (hook.LifecycleTransition === TRANSITIONS[transition])
        autoScaling.waits.deleteHook(group, hook.LifecycleHookName);
    }
  },
  deleteTargetGroup({ deleteTargetGroup: name }, stage) {
    const { targetGroups, classic } = stage.cloud.loadBalancers;
    say(stage, `deletes ${name}`);
    if (!targetGroups.delete(name)) classic.delete(name);
  },
  register({ register: id, targetGroup }, stage) {
    say(stage, `registers ${id} with ${targetGroup}`);
    stage.cloud.loadBalancers.register(targetGroup, id);
  },
  deregister({ deregister: id, targetGroup }, { cloud: { loadBalancers } }) {
    for (const balancer of [...loadBalancers.targetGroups.values(), ...loadBalancers.classic.values()]) {
      if (balancer.name === (targetGroup ?? balancer.name)) loadBalancers.deregister(balancer, id);
    }
  },
  deleteCluster(_step, stage) {
    say(stage, 'deletes the cluster');
    stage.cluster.proxy.deleteCluster();
  },
  deploy: ({ deploy: config, release }, { deployments, stack, synthesize }) =>
    deployments.start('deploy', () => stack.deploy(synthesize({ config, release }))),
  destroy: (_step, { deployments, stack }) => deployments.start('destroy', () => stack.destroy()),
};

/** Takes one step, and resolves when the next may follow. */
export async function takeStep(step: Step, stage: Stage): Promise<void> {
  await STEPS[step.step](step as never, stage);
}
