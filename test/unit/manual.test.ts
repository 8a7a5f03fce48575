import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PAUSE_TAG, ROTATION_SUCCEEDS, ROTATION_TAGS, SETTINGS_TAG } from '../../functions/contract.ts';
import { readRotation } from '../../functions/state/rotation-input.ts';
import { parseConfig } from '../../infra/config/schema.ts';
import { ROOT } from '../support/command.ts';

const pages = readdirSync(join(ROOT, 'docs')).map((file) => `docs/${file}`);
const read = (path) => readFileSync(join(ROOT, path), 'utf8');

function anchorsOf(page) {
  const headings = read(page).match(/^#+ .*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .replace(/^#+ |[^\w -]/g, '')
      .replaceAll(' ', '-')
      .toLowerCase(),
  );
}

test.each(['README.md', ...pages])('every link in %s leads somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README lists every page', () => {
  expect(pages.filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
});

const rotationFor = (input) => readRotation(input, 'example', 'us-east-1', 0);

test('the inputs and the settings in the pages on rotation are accepted', () => {
  const page = read('docs/rotation.md');
  const examples = read('docs/rotation-reference.md').matchAll(/--input '(.*?)'/g);
  const inputs = [...examples].map(([, json]) => JSON.parse(json));
  expect(inputs).not.toEqual([]);
  for (const input of inputs) expect(rotationFor(input)).toHaveProperty('order');
  const settings = parse(/```yaml\n(.*?)```/s.exec(page)[1]);
  expect(parseConfig({ clusterName: 'prod', ...settings }, 'the example').rotation.windows).toHaveLength(1);
});

test("the rotate machine's page has a row for each input field, outcome and tag", () => {
  const fields = /The fields are (.*)\./.exec(String(rotationFor({ unknown: true })))[1].split(', ');
  const names = {
    Input: fields,
    Outcomes: Object.keys(ROTATION_SUCCEEDS),
    Taints: [...Object.values(ROTATION_TAGS), PAUSE_TAG, SETTINGS_TAG],
  };
  const sections = read('docs/rotation-reference.md').split(/^## /m);
  for (const [heading, wanted] of Object.entries(names)) {
    const section = sections.find((text) => text.startsWith(heading));
    expect(wanted.filter((name) => !section.includes(`\n| \`${name}\` |`))).toEqual([]);
  }
});
