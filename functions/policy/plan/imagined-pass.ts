// One pass of a drain in an imagined cluster: the driver's loop, with each action answered from that cluster.
import { type Node, nameOf, type Pod, type Result } from '../../model/index.ts';
import type { ActionResult, Drain, DrainAction, PodVerdict, Removal, Replies } from '../drain/index.ts';
import { decideDrain, graceWithin, recordResult } from '../drain/index.ts';
import type { Atlas } from './atlas.ts';
import type { ImaginedCluster } from './imagined-cluster.ts';
import type { Fate } from './types.ts';

/** A drain that is being played out. */
export interface Act {
  readonly atlas: Atlas;
  readonly cluster: ImaginedCluster;
  readonly drain: Drain;
  readonly node: Node;
  /** Every Node that is cordoned, or will be. */
  readonly cordoned: readonly Node[];
  /** By pod UID. */
  readonly fates: Map<string, Fate>;
}

const GIVEN_BACK = 'It is given back to its ReplicaSet, since no new pod would be Ready on another node in time';

type Reply = Omit<ActionResult, 'action'>;

function note({ fates }: Act, { uid }: Pod, more: Fate): void {
  fates.set(uid, { ...fates.get(uid), ...more });
}

function remove(removal: Removal, act: Act): Reply {
  const { atlas, cluster, drain } = act;
  const { pod } = removal;
  const graceSeconds = graceWithin(pod, drain, cluster.now) ?? pod.graceSeconds;
  const sent = { at: cluster.now, graceSeconds };
  const refusal = removal.do === 'evict' ? cluster.refusalOf(pod) : atlas.dryRuns.deletes.get(pod.uid);
  const [told] = drain.state.replacements?.filter((text) => text.startsWith(`${nameOf(pod)} was not`)) ?? [];
  if (told) note(act, pod, { notReplacedFirst: told });
  if (refusal && removal.do === 'delete') note(act, pod, { undeletable: refusal, held: removal });
  if (refusal) return { sent, reply: refusal };
  cluster.remove(pod, graceSeconds);
  note(act, pod, { removal: { ...removal, ...sent } });
  return { sent, reply: { is: 'accepted' } };
}

/** The group has its replacement, and no other drain claims an override. */
function answer(action: DrainAction, act: Act, asked: Map<string, Pod>): Reply {
  const { atlas, cluster, node, cordoned } = act;
  switch (action.do) {
    case 'evict':
    case 'delete':
      return remove(action, act);
    case 'cordon':
      return { answers: { cordon: { changed: false, refused: atlas.dryRuns.cordons.get(node.name) } } };
    case 'read-replicas':
    case 'read-deployment': {
      const key = action.do === 'read-replicas' ? action.owner : action.key;
      for (const pod of action.pods.slice(0, 1)) asked.set(key, pod);
      const setback = { is: 'refused', message: 'its Deployment could not be read' } as const;
      const read = { deployment: atlas.deployments?.get(key), claims: atlas.exclusiveClaims };
      return { read: atlas.deployments ? read : { setback } };
    }
    case 'release': {
      const patch = atlas.dryRuns.releases.get(action.pod.uid);
      if (patch) return { patch };
      note(act, action.pod, { replacedFirst: true });
      return { patch: { is: 'accepted', pod: cluster.release(action.pod, action.record) } };
    }
    case 'restore':
      note(act, action.pod, { replacedFirst: false, notReplacedFirst: GIVEN_BACK });
      return { patch: { is: 'accepted', pod: cluster.restore(action.pod) } };
    case 'read-peers':
      return { peers: action.pdbs.flatMap((pdb) => cluster.podsUnder(pdb)) };
    case 'claim':
      return { rivals: [] };
    case 'read-cordoned':
      return { answers: { cordoned: { nodes: cordoned } } };
    case 'read-destination':
      return { answers: { destination: { is: 'group' } } };
    case 'check-group':
      return { answers: { group: { siblingsCordoned: true } } };
    case 'read-owners':
      return { answers: { owners: { missing: [], unknown: [] } } };
    case 'annotate':
      return { answers: { [action.key]: { value: action.value } } };
    case 'record-override':
      return { answers: { overrode: { uids: action.pods.map(({ uid }) => uid) } } };
    case 'release-claim':
    case 'announce':
      return {};
    default:
      throw new Error(`A plan has no answer to the action ${action.do}`);
  }
}

function noteVerdict(verdict: PodVerdict, act: Act): void {
  const { removal, standing, undeletable } = act.fates.get(verdict.pod.uid) ?? {};
  if (removal || standing || undeletable) return;
  const isHeld = verdict.do === 'hold' || verdict.do === 'leave';
  note(act, verdict.pod, isHeld ? { held: verdict } : { standing: verdict });
}

/** Plays one pass, at the cluster's time. */
export function playPass(act: Act): Result {
  const { cluster, drain, node } = act;
  const { now } = cluster;
  const asked = new Map<string, Pod>();
  let replies: Replies = { answers: {}, attempts: new Map() };
  for (;;) {
    const decision = decideDrain(
      drain,
      {
        ...{ node, startedAt: now, returnBy: now, cannotWatch: true, ...replies },
        pods: cluster.podsOn(node.name),
        pdbsOf: (pod) => cluster.budgetsOf(pod),
        replicas: new Map([...asked].map(([key, pod]) => [key, cluster.replicasOf(pod)])),
      },
      now,
    );
    drain.state = decision.state;
    if (!('actions' in decision)) {
      for (const verdict of decision.verdicts) noteVerdict(verdict, act);
      return (decision as { result: Result }).result;
    }
    for (const action of decision.actions) {
      const result = { action, ...answer(action, act, asked) };
      ({ state: drain.state, replies } = recordResult(drain, replies, result, now));
    }
  }
}
