// Asks the API server what it would say to a drain's requests. Each is a dry run, which changes nothing.
import { setTimeout as sleep } from 'node:timers/promises';
import type { V1RuleWithOperations } from '@kubernetes/client-node';
import pMap from 'p-map';
import type { Cluster } from '../../functions/kubernetes/cluster.ts';
import { ClusterError, denialIn, hasCode, isByAdmission } from '../../functions/kubernetes/cluster-error.ts';
import {
  counted,
  describeError,
  type Node,
  type Pod,
  type Refusal,
  type Setback,
} from '../../functions/model/index.ts';
import { wouldMove } from '../../functions/policy/drain/index.ts';
import { cordon } from '../../functions/policy/node-changes.ts';
import type { DryRuns } from '../../functions/policy/plan/index.ts';

const CONCURRENT_REQUESTS = 10;
/** The pauses after a request that was throttled. */
const PAUSES_MS = [500, 1000, 2000, 4000];
/** After this many faults in a row the server is left in peace. */
const MOST_FAULTS = 20;

const ASSUMES = 'The plan assumes that no admission policy or webhook would refuse';
const KINDS = {
  eviction: {
    right: 'create pods/eviction',
    noun: 'pod',
    cost: 'The plan goes by the budgets, and cannot see an admission policy or webhook that would refuse',
  },
  delete: { right: 'delete pods', noun: 'pod', cost: ASSUMES },
  release: { right: 'patch pods', noun: 'pod', cost: ASSUMES },
  cordon: { right: 'patch nodes', noun: 'Node', cost: ASSUMES },
};
const AS_YOU =
  'An admission policy or webhook looks at evictions. It was asked as you, and may answer the drain otherwise.';
type Kind = keyof typeof KINDS;

async function unthrottled(ask: () => Promise<void>, [pauseMs, ...later] = PAUSES_MS): Promise<void> {
  try {
    await ask();
  } catch (error) {
    if (pauseMs === undefined || !hasCode(error, 429)) throw error;
    await sleep(pauseMs);
    await unthrottled(ask, later);
  }
}

/** Sends dry runs, and keeps their answers. One that cannot be asked is noted, and no failure. */
export class DryRunner implements DryRuns {
  readonly evictions: Map<string, Refusal> = new Map();
  readonly deletes: Map<string, Refusal> = new Map();
  readonly releases: Map<string, Setback> = new Map();
  readonly cordons: Map<string, string> = new Map();
  readonly #cluster: Cluster;
  readonly #rules: readonly V1RuleWithOperations[];
  readonly #unasked = new Map<Kind, { count: number; why: string }>();

  /** `rules` are those of the cluster's admission policies and webhooks. */
  constructor(cluster: Cluster, rules: readonly V1RuleWithOperations[]) {
    this.#cluster = cluster;
    this.#rules = rules;
  }

  /** Asks to cordon some Nodes, and to evict their pods. */
  async askAbout(nodes: readonly Node[], pods: readonly Pod[], now: number): Promise<void> {
    const names = new Set<string | undefined>(nodes.map(({ name }) => name));
    const moving = pods.filter((pod) => names.has(pod.nodeName) && wouldMove(pod) && pod.graceEndsAt === undefined);
    await this.#askEach('eviction', moving, async (pod) => {
      const reply = await this.#cluster.pods.evict(pod, undefined, { dryRun: true });
      // The pods of a namespace that is being deleted go by themselves.
      if (reply.is === 'refused' && !reply.message.includes('is being terminated')) this.evictions.set(pod.uid, reply);
    });
    const open = this.#isGuarded('UPDATE', 'nodes') ? nodes.filter(({ unschedulable }) => !unschedulable) : [];
    await this.#askEach('cordon', open, async (node) => {
      const answer = await this.#cluster.nodes
        .tryChange(node, cordon(node, now) ?? {}, { dryRun: true })
        .catch(denialIn);
      if (typeof answer === 'string') this.cordons.set(node.name, answer);
    });
  }

  /** Asks to delete some pods. */
  async askToDelete(pods: readonly Pod[]): Promise<void> {
    await this.#askEach('delete', this.#isGuarded('DELETE', 'pods') ? pods : [], async (pod) => {
      const reply = await this.#cluster.pods.delete(pod, undefined, { dryRun: true });
      if (reply.is !== 'refused') return;
      // The right that is missing is the operator's, and the drain has its own.
      if (!isByAdmission(reply.message)) throw new ClusterError(reply.message, { code: 403 });
      this.deletes.set(pod.uid, reply);
    });
  }

  /** Asks to take some pods out of their ReplicaSets. */
  async askToRelease(pods: readonly Pod[]): Promise<void> {
    await this.#askEach('release', this.#isGuarded('UPDATE', 'pods') ? pods : [], async (pod) => {
      const reply = await this.#cluster.pods.release({ ...pod, resourceVersion: undefined }, '{}', { dryRun: true });
      if (!('message' in reply)) return;
      if (!isByAdmission(reply.message))
        throw new ClusterError(reply.message, { code: reply.is === 'refused' ? 403 : 500 });
      this.releases.set(pod.uid, reply);
    });
  }

  /** What could not be asked, or not as the drain would. */
  notes(): string[] {
    const unasked = [...this.#unasked].map(([kind, { count, why }]) => {
      const { noun, cost } = KINDS[kind];
      return `Could not ask for a dry-run ${kind} of ${counted(count, noun)}: ${why}. ${cost}.`;
    });
    return this.#isGuarded('CREATE', 'pods/eviction') && !this.#unasked.has('eviction')
      ? [...unasked, AS_YOU]
      : unasked;
  }

  /** Only admission can refuse a cordon, a release or a delete, so where nothing looks at them, the audit log is spared them. */
  #isGuarded(operation: string, resource: string): boolean {
    const [main, sub] = resource.split('/');
    const forms = ['*/*', resource, `${main}/*`, sub ? `*/${sub}` : '*'];
    const has = (list: string[] = [], wanted: string[]): boolean => wanted.some((it) => list.includes(it));
    return this.#rules.some(
      (it) => has(it.apiGroups, ['*', '']) && has(it.operations, ['*', operation]) && has(it.resources, forms),
    );
  }

  async #askEach<T extends Pod | Node>(
    kind: Kind,
    subjects: readonly T[],
    ask: (subject: T) => Promise<void>,
  ): Promise<void> {
    const forbidden = new Set<string>();
    let faults = 0;
    const skip = (why: string): void => {
      const { count, why: first } = this.#unasked.get(kind) ?? { count: 0, why };
      this.#unasked.set(kind, { count: count + 1, why: first });
    };
    const askOne = async (subject: T): Promise<void> => {
      const scope = 'namespace' in subject ? subject.namespace : '';
      if (forbidden.has(scope) || faults >= MOST_FAULTS) return skip('');
      try {
        await unthrottled(() => ask(subject));
        faults = 0;
      } catch (error) {
        if (!(error instanceof ClusterError) || hasCode(error, 401)) throw error;
        if (hasCode(error, 403)) forbidden.add(scope);
        else faults++;
        skip(hasCode(error, 403) ? `you lack the right to ${KINDS[kind].right}` : describeError(error));
      }
    };
    await pMap(subjects, askOne, { concurrency: CONCURRENT_REQUESTS });
  }
}
