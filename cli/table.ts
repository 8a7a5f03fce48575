import Table from 'cli-table3';
import picocolors from 'picocolors';
import { plainText } from './plain-text.ts';

/** Colours, on a terminal only. Give them text that has been through `plainText`. */
export const colours: ReturnType<typeof picocolors.createColors> = picocolors.createColors(
  process.stdout.isTTY === true && picocolors.isColorSupported,
);

const BORDERS = ['top', 'bottom'].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
const chars = {
  ...Object.fromEntries([...BORDERS, 'left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'].map((it) => [it, ''])),
  middle: '  ',
};

/** Columns as kubectl prints them, with no borders. Each cell is made plain text. */
export function formatTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const table = new Table({ chars, style: { 'padding-left': 0, 'padding-right': 0, head: [], border: [] } });
  for (const row of [head, ...rows]) table.push(row.map(plainText));
  const [first = '', ...rest] = table.toString().replace(/ +$/gm, '').split('\n');
  return [colours.bold(first), ...rest].join('\n');
}
