// Holds what `plan` said against what the report shows. It imports nothing of the product's.
import type { PodRecord, Report } from '../../report/report.ts';
import { names } from '../names.ts';

/** The part of `plan --json` that is checked. */
export interface Forecast {
  readonly nodes: readonly {
    readonly name: string;
    readonly outcome: string;
    readonly latestSeconds: number;
    readonly pods: readonly { namespace: string; name: string; workload?: string; action: string; risks: string[] }[];
  }[];
}

/** What the plan missed, and its warnings of an override or an outage: all of them, and those that did not come true. */
export interface Comparison {
  readonly broken: string[];
  readonly warnings: { readonly given: number; readonly unfounded: string[] };
}

/** A plan counts from the first eviction. The event, the cordon and the claim before an override take a few seconds. */
const SLACK_SECONDS = 15;

function outcomeOf(instance: string, { executions }: Report): string | undefined {
  const found = executions.find(({ machine, name }) => machine === 'drain' && name.startsWith(`${instance}-`));
  return found?.error ?? (found?.output as { outcome?: string } | null)?.outcome;
}

/** It was deleted, or went down with its instance unsignalled, or is a protected job that the execution's failure names. */
function wasOverridden(pod: PodRecord, { executions }: Report): boolean {
  const isStranded = pod.ended === 'instance-lost' && !pod.signalledBy && !pod.owner?.startsWith('DaemonSet/');
  const isNamed = ({ cause }: { cause: string | null }): boolean => Boolean(cause?.includes(`/${pod.name}, evicted`));
  return pod.signalledBy === 'delete' || isStranded || executions.some(isNamed);
}

/** Compares a plan with the drains that followed it. */
export function compare({ nodes }: Forecast, report: Report): Comparison {
  const [broken, warned, happened] = [[...report.problems], new Set<string>(), new Set<string>()];
  for (const [index, { name: node, outcome, latestSeconds, pods }] of nodes.entries()) {
    const before = report.pods.filter((pod) => pod.node === node && pod.boundAt <= 0 && (pod.endedAt ?? 1) > 0);
    const actual = outcomeOf(names.instance(index), report);
    if (actual !== outcome) broken.push(`${node} ended ${actual}, and the plan said ${outcome}`);
    for (const pod of before) {
      const name = `${pod.namespace}/${pod.name}`;
      if (!pods.some((it) => `${it.namespace}/${it.name}` === name)) broken.push(`${name} is not in the plan`);
      if (wasOverridden(pod, report)) happened.add(`an override of ${name}`);
      if (pod.signalledBy && (pod.endedAt ?? 0) > latestSeconds + SLACK_SECONDS)
        broken.push(`${name} ended at ${pod.endedAt} s, and the plan said ${latestSeconds} s at the latest`);
    }
    for (const { namespace, name, workload, action, risks } of pods) {
      if (action === 'override') warned.add(`an override of ${namespace}/${name}`);
      if (risks.includes('goes-down')) warned.add(`an outage of ${namespace}/${workload}`);
    }
  }
  for (const { namespace, owner } of report.outages) happened.add(`an outage of ${namespace}/${owner}`);
  broken.push(...[...happened.difference(warned)].map((what) => `${what} was not predicted`));
  return { broken, warnings: { given: warned.size, unfounded: [...warned.difference(happened)] } };
}
