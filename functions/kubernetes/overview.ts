// Reads a whole cluster with one list of each kind, however many nodes it has.
import type * as k8s from '@kubernetes/client-node';
import { CoreV1Api, CustomObjectsApi, setHeaderOptions } from '@kubernetes/client-node';
import type { Keeper, Node, Overview, Pod } from '../model/index.ts';
import { unlessCode } from './cluster-error.ts';
import type { Connection } from './connection.ts';
import { isExclusive, toBudget, toDeployment, toNode, toPod } from './convert.ts';
import { listAll, METADATA_ONLY } from './paging.ts';

/** Few clusters need a second page, and one of pods is still only about 100 MB. */
const limit = 10_000;
const ADMISSION = 'admissionregistration.k8s.io';

/** The controllers that we look up, by what an owner reference says of them. Only a StatefulSet's spec matters. */
const KEEPERS = [
  { reference: 'apps/v1 ReplicaSet', group: 'apps', plural: 'replicasets', accept: METADATA_ONLY },
  { reference: 'apps/v1 StatefulSet', group: 'apps', plural: 'statefulsets' },
  { reference: 'batch/v1 Job', group: 'batch', plural: 'jobs', accept: METADATA_ONLY },
];

const pathOf = ({ metadata }: k8s.KubernetesObject): string => `${metadata?.namespace}/${metadata?.name}`;

function toKeeper({ metadata, spec, status }: k8s.V1StatefulSet): [uid: string, keeper: Keeper] {
  const parent = metadata?.ownerReferences?.find((owner) => owner.controller);
  const update = { revision: status?.updateRevision, partition: spec?.updateStrategy?.rollingUpdate?.partition };
  const ordered = spec?.podManagementPolicy === 'OrderedReady';
  return [metadata?.uid ?? '', { parent, ordered, update, nodeName: spec?.template.spec?.nodeName }];
}

/** The lists of a plan. Each throws a ClusterError on a fault. */
export class OverviewClient {
  /** The resources that we may not list, and can do without. */
  readonly unlisted: string[] = [];
  readonly #core: CoreV1Api;
  readonly #groups: CustomObjectsApi;

  constructor(connection: Connection) {
    this.#core = connection.makeApiClient(CoreV1Api);
    this.#groups = connection.makeApiClient(CustomObjectsApi);
  }

  nodes(): Promise<readonly Node[]> {
    return this.#list('nodes', (page) => this.#core.listNode(page), toNode);
  }

  /** All but the Nodes. Claims are read only `withClaims`. */
  async rest({ withClaims }: { withClaims: boolean }): Promise<Omit<Overview, 'nodes'>> {
    const references = new Map<string, string>();
    const readPod = (raw: k8s.V1Pod): Pod => {
      for (const it of raw.metadata?.ownerReferences ?? []) references.set(it.uid, `${it.apiVersion} ${it.kind}`);
      return toPod(raw);
    };
    const [pods, budgets] = await Promise.all([
      this.#list('pods', (page) => this.#core.listPodForAllNamespaces(page), readPod),
      this.#ofGroup('policy', 'poddisruptionbudgets', toBudget),
    ]);
    // After the pods, so that a controller which is missing has really gone.
    const named = (raw: k8s.V1Deployment) =>
      [pathOf(raw), { ...toDeployment(raw), nodeName: raw.spec?.template.spec?.nodeName }] as const;
    const [keepers, deployments, exclusiveClaims] = await Promise.all([
      this.#keepers(references),
      this.#optional('deployments', this.#ofGroup('apps', 'deployments', named)),
      withClaims ? this.#exclusiveClaims(pods) : new Map(),
    ]);
    return { pods, budgets, keepers, deployments: deployments && new Map(deployments), exclusiveClaims };
  }

  /** The rules of the cluster's validating webhooks and admission policies, as far as we may list them. */
  async admissionRules(): Promise<k8s.V1RuleWithOperations[]> {
    const ofWebhooks = ({ webhooks = [] }: k8s.V1ValidatingWebhookConfiguration) =>
      webhooks.flatMap((it) => it.rules ?? []);
    const ofPolicy = ({ spec }: k8s.V1ValidatingAdmissionPolicy) => spec?.matchConstraints?.resourceRules ?? [];
    const lists = Object.entries({
      validatingwebhookconfigurations: ofWebhooks,
      validatingadmissionpolicies: ofPolicy,
    });
    const rules = lists.map(([plural, read]) => this.#optional(plural, this.#ofGroup(ADMISSION, plural, read)));
    return (await Promise.all(rules)).flatMap((found = []) => found.flat());
  }

  async #keepers(references: ReadonlyMap<string, string>): Promise<Overview['keepers']> {
    const lists = KEEPERS.map(async ({ reference, group, plural, accept }) => {
      const found = await this.#optional(plural, this.#ofGroup(group, plural, toKeeper, accept));
      const expected = found ? [...references].filter(([, it]) => it === reference) : [];
      return [...expected.map(([uid]) => [uid, null] as const), ...(found ?? [])];
    });
    return new Map<string, Keeper | null>((await Promise.all(lists)).flat());
  }

  /** A claim that cannot be read counts as exclusive, as it does in a drain. */
  async #exclusiveClaims(pods: readonly Pod[]): Promise<Overview['exclusiveClaims']> {
    const fetch = (page: object) => this.#core.listPersistentVolumeClaimForAllNamespaces(page);
    const listing = this.#list('persistentvolumeclaims', fetch, (raw) => [pathOf(raw), raw] as const);
    const all = new Map(await this.#optional('persistentvolumeclaims', listing));
    const firstOf = ({ namespace, uid, claims }: Pod) =>
      claims.find((it) => isExclusive(all.get(`${namespace}/${it}`), uid));
    return new Map(pods.map((pod) => [pod.uid, firstOf(pod)]));
  }

  async #optional<T>(plural: string, listing: Promise<T>): Promise<T | undefined> {
    const items = await listing.catch(unlessCode(403, 404));
    if (!items) this.unlisted.push(plural);
    return items;
  }

  #ofGroup<Raw, T>(
    group: string,
    plural: string,
    read: (raw: Raw) => T,
    accept = 'application/json',
  ): Promise<readonly T[]> {
    const options = setHeaderOptions('Accept', accept);
    const fetch = (page: object) =>
      this.#groups.listClusterCustomObject({ ...page, group, version: 'v1', plural }, options);
    return this.#list(plural, fetch, read);
  }

  async #list<Raw, T>(
    what: string,
    fetch: (page: object) => Promise<{ items: Raw[] }>,
    read: (raw: Raw) => T,
  ): Promise<readonly T[]> {
    return (await listAll({ what, path: '', fetch: (page) => fetch({ ...page, limit }), read })).items;
  }
}
