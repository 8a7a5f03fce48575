// Releases have accepted each of these files, so a form may be added here, and never changed or removed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configFromContext } from '../../infra/config/context.ts';
import { scratch } from '../support/command.ts';

const RUNBOOK = 'https://wiki.example.com/eks/*/run//book';
/** The app makes its stack from this and nothing else. */
const CONFIG = { clusterName: 'prod', groups: [{ name: 'a' }, { name: 'b//c' }], runbookUrl: RUNBOOK };
const YAML = `clusterName: prod\ngroups: [a, b//c]\nrunbookUrl: ${RUNBOOK}\n`;
const JSON_TEXT = `{\n\t"clusterName": "prod",\n\t"groups": ["a", "b//c"],\n\t"runbookUrl": "${RUNBOOK}"\n}\n`;

const FORMS = {
  YAML,
  'YAML with comments': `# Équipe 日本, on 19" racks\n${YAML.replaceAll('\n', ' # see // there\n')}`,
  'YAML between document markers': `%YAML 1.2\n---\n${YAML}...\n---\n`,
  'YAML with a merge key': YAML.replace('clusterName: prod', '<<: { clusterName: prod }'),
  'YAML under a // comment': `// Ours\n${YAML.replace('prod', 'prod // live')}`,
  'YAML in braces': `{ clusterName: prod, groups: [a, b//c], runbookUrl: ${RUNBOOK} }`,
  JSON: JSON_TEXT,
  'JSON with comments': `// Ours\n${JSON_TEXT.replaceAll('\n', ' // a "note\n')}//`,
  'JSON with a comment right after a comma': JSON_TEXT.replaceAll(',\n', ',// note\n'),
  'JSON with both kinds of comment': JSON_TEXT.replace('{', '{ # 19" racks').replace('"prod",', '"prod", // live'),
  'JSON with trailing commas': JSON_TEXT.replace('"]', '",]').replace('"\n}', '",\n}'),
  'JSON in single quotes, with a comment': JSON_TEXT.replaceAll('"', "'").replace('{', '{ // Ours'),
  'a Markdown fence, with no-break spaces': `\`\`\`yaml\n${YAML.replaceAll(' ', '\u00a0')}\`\`\`\n`,
  'a Markdown fence around JSON with a comment': `\`\`\`jsonc\n// Ours\n${JSON_TEXT}\`\`\`\n`,
};

const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a byte order mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Latin-1': (text) => Buffer.from(text.replaceAll('\u00a0', ' ').replace('日本', ''), 'latin1'),
};

describe.each(Object.entries(FORMS))('%s', (_form, text) => {
  test.each(Object.entries(ENCODINGS))('gives the same config in %s, with any line ends', (_encoding, encode) => {
    const config = join(scratch(), 'lifecycle.yaml');
    for (const lineEnd of ['\n', '\r\n', '\r']) {
      writeFileSync(config, encode(text.replaceAll('\n', lineEnd)));
      expect(
        configFromContext((key) => ({ config })[key]),
        JSON.stringify(lineEnd),
      ).toEqual(CONFIG);
    }
  });
});
