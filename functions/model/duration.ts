const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
const BARE = new RegExp(`^${NUMBER}$`);
const UNITS = ['d|days?', 'h|hrs?|hours?', 'm|mins?|minutes?', 's|secs?|seconds?'];
const SHORT = new RegExp(`^${UNITS.map((unit) => `(?:${NUMBER} ?(?:${unit}) ?)?`).join('')}$`);
// An M before the T would be months, and is left out.
const ISO = new RegExp(`^p(?:${NUMBER}d)?(?:t(?:${NUMBER}h)?(?:${NUMBER}m)?(?:${NUMBER}s)?)?$`);
const UNIT_SECONDS = [86_400, 3600, 60, 1];

/** The forms that a duration may take, for messages. */
export const DURATION_FORMS = '90s, 15m, 1h30m, PT15M or a number of seconds';

/** The seconds in a duration as a file writes it, with its sign, or undefined when it is not one. */
export function parseSeconds(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (typeof value !== 'string') return undefined;
  const written = value.trim().toLowerCase().replace(/\s+/g, ' ');
  const sign = written.startsWith('-') ? -1 : 1;
  const text = written.replace(/^-/, '');
  if (BARE.test(text)) return sign * Number(text);
  const parts = (SHORT.exec(text) ?? ISO.exec(text))?.slice(1);
  if (!parts?.some(Boolean)) return undefined;
  return sign * UNIT_SECONDS.reduce((sum, unit, index) => sum + Number(parts[index] ?? 0) * unit, 0);
}

/** Seconds as a config writes them, such as `15m30s`, to the nearest two units and rounded up. */
export function formatDuration(seconds: number): string {
  const step = seconds > 3600 ? 60 : 1;
  const total = Math.ceil(seconds / step) * step;
  const parts = { h: Math.floor(total / 3600), m: Math.floor(total / 60) % 60, s: total % 60 };
  return (
    Object.entries(parts)
      .map(([unit, count]) => (count > 0 ? `${count}${unit}` : ''))
      .join('') || '0s'
  );
}
