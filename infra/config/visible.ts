const LONGEST_TEXT = 300;

/** Typed text for a message: cut to size, with characters that cannot be seen spelled out. */
export function visible(text: string): string {
  const shown = text
    .slice(0, LONGEST_TEXT)
    .replace(/(?! )[\p{C}\p{Z}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return text.length > LONGEST_TEXT ? `${shown}...` : shown;
}
