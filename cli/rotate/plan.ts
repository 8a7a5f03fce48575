// A dry run's output, and how it reads.
import * as z from 'zod/mini';
import { counted } from '../../functions/model/index.ts';
import { strings } from '../../functions/state/fields.ts';
import { oneLine } from '../follow/screen.ts';

const MOST_BATCHES = 15;
const MOST_NAMED = 5;
const MOST_FINDINGS = 10;

const listOf = <T>(item: z.ZodMiniType<T>) => z._default(z.array(item), () => []);
const findings = { blocks: strings, goesDown: strings, lost: strings, risks: strings };
/** An earlier release has no `nodes`. */
const schema = z.looseObject({
  message: z.string(),
  plan: listOf(z.looseObject({ group: z.string(), batches: listOf(strings), warm: strings, total: z.number() })),
  nodes: listOf(z.looseObject({ instance: z.string(), node: z.string(), ...findings })),
  blockers: listOf(z.looseObject({ by: z.string(), reason: z.string() })),
  notes: strings,
});

/** The output of a dry run. */
export type Plan = z.infer<typeof schema>;

/** Reads one. */
export const readPlan = (report: unknown): Plan => schema.parse(report);

/** How many instances it would replace. */
export const totalOf = ({ plan }: Plan): number => plan.reduce((sum, { total }) => sum + total, 0);

/** Whether something would hold the rotation up, or a workload would go down. */
export const hasFinding = ({ blockers, nodes }: Plan): boolean =>
  blockers.length > 0 || nodes.some(({ goesDown }) => goesDown.length > 0);

function some(items: readonly string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : [...items];
}

/** The plan's lines. Its JSON has what they leave out. */
export function formatPlan({ message, plan, nodes, blockers, notes }: Plan): string[] {
  const names = new Map(nodes.map(({ instance, node }) => [instance, `${node} (${instance})`]));
  const named = (ids: readonly string[]): string =>
    some(
      ids.map((id) => names.get(id) ?? id),
      MOST_NAMED,
    ).join(', ');
  const section = (title: string, lines: readonly string[], most: number): string[] =>
    lines.length > 0 ? [title, ...some(lines, most).map((line) => `  ${line}`)] : [];
  const groups = plan.flatMap(({ group, batches, warm, total }) => {
    const steps = batches.map((ids, at) => `Batch ${at + 1}: ${named(ids)}`);
    const pool = warm.length > 0 ? [`Warm pool: ${named(warm)}`] : [];
    return section(`Group ${group}, ${counted(total, 'instance')}:`, [...pool, ...steps], MOST_BATCHES);
  });
  const onNodes = (list: keyof typeof findings): string[] =>
    nodes.flatMap((node) => node[list].map((finding) => `${node.node}: ${finding}`));
  const lists = {
    'It would wait for, and stop at:': blockers.map(({ by, reason }) => `${by}: ${reason}`),
    'Down while it moves:': onNodes('goesDown'),
    'Lost:': onNodes('lost'),
    'At risk:': onNodes('risks'),
    'Notes:': notes,
  };
  const found = Object.entries(lists).flatMap(([title, lines]) => section(title, lines, MOST_FINDINGS));
  return [...groups, ...found, message].map(oneLine);
}
