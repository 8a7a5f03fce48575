import type { Scenario } from './schema.ts';
import type { Step } from './steps.ts';

const ON_INSTANCE = ['terminate', 'spot', 'replaceRootVolume', 'kill', 'complete', 'abort', 'deregister'];
const ON_GROUP = ['resize', 'newTemplate', 'tag', 'deleteHook'];
const MACHINES = ['drain', 'launch', 'interruption', 'intake', 'rotate'];
/** The ids of the instances that groups launch by themselves. */
const OWN_LAUNCH = /^i-0f0{10}[0-9a-f]{5}$/;

const isKnown = (id: string, ids: Set<string>): boolean => ids.has(id) || OWN_LAUNCH.test(id);

function repeated(values: string[]): string[] {
  return [...Map.groupBy(values, (value) => value)].flatMap(([value, { length }]) => (length > 1 ? value : []));
}

/** The names of the groups that exist in a scenario. */
export function groupNames({ config, firstGroup, groups, instances, otherHooks, timeline }: Scenario): Set<string> {
  const launches = timeline.filter((step) => step.step === 'launch');
  return new Set([
    ...[...(config.groups ?? []), ...groups].flatMap(({ name }) => name ?? []),
    ...[...instances, ...otherHooks, ...launches].map(({ group = firstGroup }) => group),
  ]);
}

function unknownSubject(step: Step, ids: Set<string>, groups: Set<string>): string[] {
  const subject = String(Reflect.get(step, step.step));
  if (ON_GROUP.includes(step.step) && !groups.has(subject)) return [`there is no group ${subject} for ${step.step}`];
  const known = isKnown(subject, ids) || (step.step === 'abort' && MACHINES.includes(subject));
  return ON_INSTANCE.includes(step.step) && !known ? [`there is no instance ${subject} for ${step.step}`] : [];
}

function balancerProblems({ targetGroups, classicLoadBalancers, timeline }: Scenario, ids: Set<string>): string[] {
  const balancers = [...targetGroups, ...classicLoadBalancers];
  const names = balancers.map(({ name }) => name);
  const inSteps = timeline.flatMap((step) =>
    step.step === 'deleteTargetGroup'
      ? step.deleteTargetGroup
      : step.step === 'deregister' || step.step === 'register'
        ? (step.targetGroup ?? [])
        : [],
  );
  const strangers = new Set(balancers.flatMap(({ instances }) => instances).filter((id) => !isKnown(id, ids)));
  return [
    ...repeated(names).map((name) => `targetGroups: ${name} is listed twice`),
    ...[...strangers].map((id) => `targetGroups: there is no instance ${id}`),
    ...inSteps.filter((name) => !names.includes(name)).map((name) => `timeline: there is no target group ${name}`),
  ];
}

/** What is wrong with a scenario whose keys are each in order. */
export function contradictions(scenario: Scenario): string[] {
  const { instances, timeline, until = Number.POSITIVE_INFINITY, otherHooks, firstGroup } = scenario;
  const listed = instances.map(({ id }) => id);
  const added = timeline.flatMap((step) =>
    step.step === 'join' ? step.join : step.step === 'launch' ? step.launch : [],
  );
  const [ids, groups] = [new Set([...listed, ...added]), groupNames(scenario)];
  const hooks = otherHooks.map(({ name, group = firstGroup }) => `${name} of group ${group}`);
  return [
    ...repeated(listed).map((id) => `instances: ${id} is listed twice`),
    ...repeated(instances.flatMap(({ node }) => node ?? [])).map((node) => `instances: two have the node ${node}`),
    ...repeated(scenario.groups.map(({ name }) => name)).map((name) => `groups: ${name} is listed twice`),
    ...repeated(hooks).map((hook) => `otherHooks: ${hook} is listed twice`),
    ...balancerProblems(scenario, ids),
    ...timeline.flatMap((step) => unknownSubject(step, ids, groups)).map((problem) => `timeline: ${problem}`),
    ...timeline.filter(({ at = 0 }) => at > until).map(({ step }) => `timeline: a ${step} step comes after until`),
  ];
}
