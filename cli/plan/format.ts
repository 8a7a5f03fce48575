// A plan as text: what needs attention and how to mend it, and then counts of the rest.
import wrapAnsi from 'wrap-ansi';
import { counted, formatDuration, listSome } from '../../functions/model/index.ts';
import { isHarmful, type NodePlan, type PodPlan } from '../../functions/policy/plan/index.ts';
import { plainText } from '../plain-text.ts';
import { colours, formatTable } from '../table.ts';
import type { PlanResult } from './run.ts';

type Placed = PodPlan & { readonly node: string };

const WIDEST = 110;
/** More Nodes than this are listed only where their drains do harm. */
const MOST_NODES = 10;

/** What needs attention, the worst first. */
const CONCERNS: readonly [words: string, applies: (pod: PodPlan) => boolean][] = [
  ['goes down', ({ risks }) => risks.includes('goes-down')],
  ['overridden', ({ action }) => action === 'override'],
  ['stays', ({ stays }) => stays === true],
  ['cut short', ({ risks }) => risks.includes('cut-short')],
  ['not replaced', ({ risks }) => risks.includes('no-owner')],
  [
    'held',
    ({ action, remedy, stays, risks }) =>
      action === 'wait' && !stays && remedy !== undefined && !risks.includes('goes-down'),
  ],
];

const FOLDED = {
  evict: 'evicted at once',
  'replace-first': 'replaced first',
  wait: 'in their turn',
  ignore: 'left alone',
};

const subjectOf = ({ namespace, workload, name }: PodPlan): string => `${namespace}/${workload ?? `Pod/${name}`}`;
const rankOf = (pod: PodPlan): number => CONCERNS.findIndex(([, applies]) => applies(pod));
const concernsOf = (pods: readonly PodPlan[]): string[] =>
  CONCERNS.flatMap(([words, applies]) => (pods.some(applies) ? words : []));
const some = (names: readonly string[]): string => listSome([...new Set(names)]).replaceAll('; ', ', ');

function paragraph(lead: string, text: string, width: number): string {
  const lines = wrapAnsi(plainText(text), width - lead.length).split('\n');
  return lines.map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + line).join('\n');
}

/** One row for each workload, with its worst pod's reason below it. */
function attention(pods: readonly Placed[], width: number): string {
  const worstFirst = pods.toSorted((a, b) => rankOf(a) - rankOf(b) || concernsOf([b]).length - concernsOf([a]).length);
  const groups = [...Map.groupBy(worstFirst, subjectOf)];
  const rows = groups.map(([subject, all]) => [
    subject,
    String(all.length),
    concernsOf(all).join(', '),
    some(all.map(({ node }) => node)),
  ]);
  const [head, ...lines] = formatTable(['WORKLOAD', 'PODS', 'EXPECT', 'ON'], rows).split('\n');
  const details = groups.flatMap(([, [worst]], index) => [
    (worst && rankOf(worst) < 3 ? colours.red : colours.yellow)(lines[index] ?? ''),
    paragraph('  Why: ', worst?.reason ?? '', width),
    ...(worst?.remedy ? [paragraph('  Fix: ', worst.remedy, width)] : []),
  ]);
  return [head, ...details].join('\n');
}

function folded(pods: readonly PodPlan[], isAll: boolean): string[] {
  const counts = Object.entries(FOLDED).flatMap(([action, words]) => {
    const { length } = pods.filter((pod) => pod.action === action);
    return length > 0 ? `${length} ${words}` : [];
  });
  const lead = isAll
    ? `No pod needs attention. Of ${counted(pods.length, 'pod')}`
    : `Of ${counted(pods.length, 'other pod')}`;
  if (pods.length === 0) return isAll ? ['There is no pod to move.'] : [];
  const scratch = pods.filter(({ risks }) => risks.includes('loses-emptydir'));
  const lost = `The data in emptyDir volumes is lost by ${counted(scratch.length, 'pod')}: ${some(scratch.map(subjectOf))}.`;
  return [`${lead}: ${counts.join(', ')}.`, ...(scratch.length > 0 ? [lost] : [])];
}

function outcomes(nodes: readonly NodePlan[], width: number): string[] {
  const shown = nodes.filter((node) => nodes.length <= MOST_NODES || isHarmful(node) || node.reason);
  const rows = shown
    .toSorted((a, b) => Number(b.outcome !== 'drained') - Number(a.outcome !== 'drained'))
    .map(({ name, outcome, latestSeconds }) => [name, outcome, formatDuration(latestSeconds)]);
  const rest = nodes.filter((node) => !shown.includes(node));
  const longest = formatDuration(Math.max(0, ...rest.map(({ latestSeconds }) => latestSeconds)));
  return [
    ...(rows.length > 0 ? [formatTable(['NODE', 'OUTCOME', 'WITHIN'], rows)] : []),
    ...shown.flatMap(({ name, reason }) => (reason ? paragraph('', `${name}: ${reason}`, width) : [])),
    ...(rest.length > 0
      ? [
          `${counted(rest.length, rows.length > 0 ? 'other Node' : 'Node')} would drain with no outage, within ${longest}.`,
        ]
      : []),
  ];
}

/** A plan as text. With `each`, its Nodes were planned one by one. */
export function formatPlan({ nodes, notes }: PlanResult, options: { each: boolean; width?: number }): string {
  const width = Math.max(40, Math.min(options.width || WIDEST, WIDEST));
  const pods = nodes.flatMap(({ name: node, pods }) => pods.map((pod) => ({ ...pod, node })));
  const { rest = [], urgent = [] } = Object.groupBy(pods, (pod) => (rankOf(pod) < 0 ? 'rest' : 'urgent'));
  const how = options.each ? 'Each Node was planned by itself.' : 'The Nodes were planned as going together.';
  const sections = [
    urgent.length > 0 ? [attention(urgent, width)] : [],
    folded(rest, urgent.length === 0).map((line) => paragraph('', line, width)),
    [...outcomes(nodes, width), ...(nodes.length > 1 ? [how] : [])],
    notes.map((note) => paragraph('Note: ', note, width)),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
}
