const LONGEST_TEXT = 300;

/** Typed text for a message: cut to size, with characters that cannot be seen spelled out. */
export function visible(text: string): string {
  const shown = text
    .slice(0, LONGEST_TEXT)
    .replace(/(?! )[\p{C}\p{Z}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return text.length > LONGEST_TEXT ? `${shown}...` : shown;
}

/** The number of insertions, deletions, changes and swaps of neighbours that turn one word into the other. */
function distance(a: string, b: string): number {
  const rows: number[][] = [];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 0; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const changed = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : changed;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, changed, swapped));
    }
  }
  return at(a.length, b.length);
}

/** The known word that was probably meant: one that is a few slips away, or else one that is part of the other. */
export function closestWord(typed: string, known: readonly string[]): string | undefined {
  const bare = (word: string): string => word.toLowerCase().replace(/[^a-z0-9]/g, '');
  const word = bare(typed).slice(0, LONGEST_TEXT);
  const ranked = known.map((it) => ({ it, slips: distance(word, bare(it)) })).sort((a, b) => a.slips - b.slips);
  const overlaps = (it: string): boolean => word.length > 3 && (bare(it).includes(word) || word.includes(bare(it)));
  return (ranked.find(({ slips }) => slips <= Math.max(1, word.length / 3)) ?? ranked.find(({ it }) => overlaps(it)))
    ?.it;
}
