// A status in words.
import { formatSpan, oneLine } from '../follow/screen.ts';
import { MOST_SHOWN } from './choose.ts';
import type { Entry } from './entries.ts';
import type { Status } from './reader.ts';

/** A cause may have 4,000 characters. The JSON has them all. */
const LONGEST_MESSAGE = { overview: 400, subject: 1200 };

const WORDS: Record<Entry['kind'], { readonly open: string; readonly ended?: string }> = {
  rotate: { open: 'rotating', ended: 'rotation' },
  interruption: { open: 'draining for Spot', ended: 'Spot drain' },
  drain: { open: 'draining', ended: 'drain' },
  launch: { open: 'launching', ended: 'launch' },
  retained: { open: 'retained' },
  unanswered: { open: 'waiting at a hook' },
};

const joined = (parts: readonly (string | false | undefined)[]): string => parts.filter(Boolean).join(', ');
const capital = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

function countsOf(open: readonly Entry[]): string {
  const groups = [...Map.groupBy(open, ({ kind }) => kind)];
  return joined(groups.map(([kind, entries]) => `${entries.length} ${WORDS[kind].open}`));
}

/** What an entry is about. With a subject, the heading has said most of that. */
function nameOf({ kind, instance, node, group, execution, stack }: Entry, { subject, stacks }: Status): string {
  const which = kind === 'rotate' ? execution : !subject && (instance ?? execution);
  const where = joined([
    !subject && kind !== 'rotate' && node && `node ${node}`,
    !subject && group && `group ${group}`,
    stacks.length > 1 && stack && `stack ${stack}`,
  ]);
  return `${which ? ` ${which}` : ''}${where && ` (${where})`}`;
}

function headOf(entry: Entry, status: Status): string {
  const { kind, outcome, replaced, startedAt, endedAt = status.at, until, deadline } = entry;
  const msTo = (time: string): number => Date.parse(time) - Date.parse(status.at);
  const ahead = (time: string): string => (msTo(time) > 0 ? `in ${formatSpan(msTo(time))}` : 'now');
  if (outcome) {
    const how = entry.status === 'SUCCEEDED' ? 'ended' : 'FAILED';
    return `${capital(WORDS[kind].ended ?? kind)}${nameOf(entry, status)} ${how} as ${outcome}, ${formatSpan(-msTo(endedAt))} ago`;
  }
  return joined([
    `${capital(WORDS[kind].open)}${nameOf(entry, status)}${startedAt ? ` for ${formatSpan(-msTo(startedAt))}` : ''}`,
    replaced !== undefined && `${replaced} replaced`,
    until && `next limit ${ahead(until)}`,
    deadline && `deadline ${ahead(deadline)}`,
  ]);
}

function blockOf(entry: Entry, status: Status): string[] {
  const { message = '', url } = entry;
  const most = LONGEST_MESSAGE[status.subject ? 'subject' : 'overview'];
  // The limit comes at the end of a sentence, so the middle goes.
  const shown = message.length > most ? `${message.slice(0, most - 100)} … ${message.slice(-97)}` : message;
  return [headOf(entry, status), ...[shown, url].flatMap((line) => (line ? `  ${line}` : []))];
}

function headingOf({ cluster, region, stacks, subject, open }: Status): string[] {
  if (subject) {
    const { instance, node, group, state = 'in no group', message } = subject;
    const where = joined([node && instance, group && `group ${group}`, `cluster ${cluster}`]);
    return [`${node ? `Node ${node}` : `Instance ${instance}`} (${where}): ${state}`, ...(message ? [message] : [])];
  }
  const counts = countsOf(open) || 'nothing is draining, launching or rotating';
  return [`Cluster ${cluster} (${region}, stack${stacks.length > 1 ? 's' : ''} ${stacks.join(' and ')}): ${counts}`];
}

/** What an operator can do about a drain that something holds back. */
function remedyOf({ subject, open }: Status): string[] {
  // A rotation's sentence is about its whole batch, in which this node may be the new one.
  const own = open.filter(
    ({ kind, instance, message = '' }) => instance && (kind !== 'rotate' || message.startsWith('It is being drained')),
  );
  const isHeld = own.some(({ message = '' }) => message.includes('cannot be evicted yet'));
  if (!subject?.node || !isHeld) return [];
  const annotate = `kubectl annotate node ${subject.node} eks-node-lifecycle`;
  return [`To give it more time: ${annotate}/pause=true`, `To override what refuses: ${annotate}/force=true`];
}

/** The lines of a status. */
export function formatStatus(status: Status): string[] {
  const { open, latest } = status;
  const hidden = open.slice(MOST_SHOWN);
  const more = hidden.length > 0 ? [`And ${countsOf(hidden)}. Name one to see it, or add --json to list them.`] : [];
  const sections = [
    [...open.slice(0, MOST_SHOWN).flatMap((entry) => blockOf(entry, status)), ...more, ...remedyOf(status)],
    latest.flatMap((entry) => blockOf(entry, status)),
  ];
  return [...headingOf(status), ...sections.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : []))].map(oneLine);
}

/** A status as lines that stay the same while nothing happens, each with its entry's name. */
function factsOf(status: Status): string[] {
  const fact = (entry: Entry): string => {
    const { kind, outcome, message, url } = entry;
    const name = nameOf(entry, status);
    if (outcome) return `${capital(WORDS[kind].ended ?? kind)}${name} ended as ${outcome}: ${message} ${url}`;
    return `${capital(WORDS[kind].open)}${name}: ${message}`;
  };
  const entries = [...status.latest.toReversed(), ...status.open.slice(0, MOST_SHOWN)];
  return [...entries.map(fact), ...headingOf(status)];
}

/** What is new since an earlier status, for a log. */
export function formatChanges(earlier: Status, status: Status): string[] {
  const known = new Set(factsOf(earlier));
  return factsOf(status).flatMap((fact) => (known.has(fact) ? [] : oneLine(`${status.at} ${fact}`)));
}
