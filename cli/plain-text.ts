// Text from a cluster or an account stays text: a terminal acts on control characters, and reorders at format ones.
const NOT_TEXT = /(?!\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Text for a terminal, with its line breaks. */
export const plainText = (text: string): string => text.replace(NOT_TEXT, ' ');

/** JSON in which such characters are escaped. JSON.stringify escapes only those below a space. */
export function plainJson(value: object, indent?: number): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(NOT_TEXT, (found) => found.split('').map(escaped).join(''));
}
