// Shows what changes: redrawn in place on a terminal, and elsewhere as plain lines.
import { createLogUpdate } from 'log-update';
import { formatDuration } from '../../functions/model/index.ts';
import { plainText } from '../plain-text.ts';

/** A terminal's size. One that does not tell it has zeroes. */
type Size = { readonly columns?: number; readonly rows?: number };

/** Text from a cluster or an account as one line, so that it cannot pass for another. */
export const oneLine = (text: string): string => plainText(text).replaceAll('\n', ' ');

/** A length of time. Two clocks may make one come out below zero. */
export const formatSpan = (ms: number): string => formatDuration(Math.max(0, Math.round(ms / 1000)));

const isLink = (line: string): boolean => /^\s*https:\/\/\S+$/.test(line);

/** Lines that fit a screen. From the bottom up it gives up all links but one, then the ends of lines, then lines. */
export function fitScreen(given: readonly string[], size: Size): string[] {
  const [columns, room] = [size.columns || 80, (size.rows || 24) - 1];
  const lines = [...given];
  const overflows = (): boolean => lines.reduce((sum, it) => sum + (Math.ceil(it.length / columns) || 1), 0) > room;
  while (overflows() && lines.filter(isLink).length > 1) lines.splice(lines.findLastIndex(isLink), 1);
  for (const [at, line] of [...lines.entries()].reverse()) {
    if (overflows() && line.length > columns && !isLink(line)) lines[at] = `${line.slice(0, columns - 1)}…`;
  }
  while (overflows() && lines.length > 1) lines.splice(-2, 2, '…');
  return lines;
}

/** A part of the output that follows something. */
export interface Screen {
  /** A terminal gets `lines`. Anything else gets `plain`, unless it has just had that. */
  show(lines: readonly string[], plain: readonly string[]): void;
  /** Says why what is shown may be out of date. */
  warn(message: string): void;
  /** Takes it off a terminal. */
  clear(): void;
}

/** Opens one on standard output or standard error. */
export function openScreen(stream: NodeJS.WriteStream): Screen {
  // With the cursor left alone, there is nothing to restore however the process ends.
  const redraw =
    stream.isTTY && process.env.TERM !== 'dumb' ? createLogUpdate(stream, { showCursor: true }) : undefined;
  const draw = (lines: readonly string[]) => redraw?.(fitScreen(lines.map(oneLine), stream).join('\n'));
  let shown: readonly string[] = [];
  let [printed, warned] = ['', ''];
  return {
    show(lines, plain) {
      const text = plain.map((line) => `${oneLine(line)}\n`).join('');
      if (redraw) draw(lines);
      else if (text !== printed) stream.write(text);
      [shown, printed, warned] = [lines, text, ''];
    },
    warn(message) {
      if (redraw) draw([message, ...shown]);
      else if (message !== warned) console.error(oneLine(message));
      warned = message;
    },
    clear: () => redraw?.clear(),
  };
}
