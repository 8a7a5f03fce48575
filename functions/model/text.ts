const EXAMPLES = 3;

/** A message may reach a chat, where these would mention someone, disguise a link or end a code block. */
function defuse(line: string): string {
  return line
    .replace(/<(?=[!@#]|[\w+.-]+:|.*\|)/g, '‹')
    .replace(/(?<![a-z0-9])@(?=\w)/gi, '＠')
    .replaceAll('```', "'''");
}

/** Text from outside, made safe for one line of a message: no control characters or markup, and cut to size. */
export function clip(text: string, length = 300): string {
  const line = text.replace(/[\p{Cc}\p{Cf}\s]+/gu, ' ').trim();
  return defuse(line.length > length ? `${line.slice(0, length - 1)}…` : line).toWellFormed();
}

/** What went wrong, with the cause that an aborted request hides. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return clip(String(error));
  return clip(error.cause instanceof Error ? `${error.message} (${error.cause.message})` : error.message);
}

/** "1 pod", "2 pods". */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The first few items, and how many more there are. */
export function listSome(items: readonly string[], total = items.length): string {
  const shown = items.slice(0, EXAMPLES);
  return shown.join('; ') + (total > shown.length ? `; and ${total - shown.length} more` : '');
}

/** A time to the second, in UTC. */
export const formatTime = (epochMs: number): string => new Date(epochMs).toISOString().replace(/\.\d+Z$/, 'Z');

/** A list with more lines, as far as it has room. Lists stay short so that an execution's state does. */
export function noted(list: readonly string[], texts: readonly string[], { most = 10, length = 250 } = {}): string[] {
  return [...new Set([...list, ...texts.map((text) => clip(text, length))])].slice(0, Math.max(most, list.length));
}
