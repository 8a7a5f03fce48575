import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseScenario } from '../../testbed/scenario/scenario.ts';
import { scratch } from '../support/command.ts';

function load(files, manifests = Object.keys(files)) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return parseScenario({ manifests }, join(folder, 'scenario.yaml'));
}

const namesIn = ({ manifests }) => manifests.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
const yaml = (name) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\n`;
const json = (name) =>
  JSON.stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, note: '"}{' }, null, '\t');
const list = (kind, items) => `{ "apiVersion": "v1", "kind": "${kind}", "items": [${items}] }`;

test.each([
  ['documents that are empty or only a comment', `---\n# none\n---\n${yaml('a')}---\n---\n${yaml('b')}---\n`],
  ['a stream of JSON', `${json('a')}${json('b')}`],
  ['lists within lists', list('List', [list('List', json('a')), json('b'), '{ "kind": "List", "items": null }'])],
  ['a typed list whose items have no kind', list('SecretList', '{"metadata":{"name":"a"}}, {"metadata":{"name":"b"}}')],
  ["PowerShell's output", Buffer.from(`\ufeff${yaml('a')}---\n${yaml('b')}`.replaceAll('\n', '\r\n'), 'utf16le')],
])('a file may hold %s', (_what, content) => {
  expect(namesIn(load({ 'all.yaml': content }))).toEqual(['Secret a', 'Secret b']);
});

test.each([
  ['[0644, 08, 1_000, 1e3]', [420, 8, 1000, 1000]],
  ['[yes, No, on, "on"]', [true, false, true, 'on']],
  ['[=, !!value =, 2026-01-05, 1:30, ., !!binary aGk=]', ['=', '=', '2026-01-05', '1:30', '.', 'hi']],
  ['{ a: 1, a: 2, empty: }', { a: 2 }],
  [
    '[&one { a: 1, b: 1 }, { <<: *one, b: 2 }]',
    [
      { a: 1, b: 1 },
      { a: 1, b: 2 },
    ],
  ],
  [`[&one 1${', *one'.repeat(500)}]`, Array(501).fill(1)],
  ['\n  args: [\n  "a",\n"b"\n  ]\n  next: 1', { args: ['a', 'b'], next: 1 }],
  ["\n  text: '{\n  }'#note\n  next: 1", { text: '{ }', next: 1 }],
])('YAML is read as kubectl reads it (%#)', (text, value) => {
  expect(load({ 'a.yaml': `${yaml('a')}value: ${text}\n` }).manifests[0].value).toEqual(value);
});

test('a folder gives its manifests by name, and tells which of its folders were not read', () => {
  const files = { 'app/b.yml': yaml('b'), 'app/a.json': json('a'), 'app/README.md': '# App', 'app/docs/a.md': '' };
  const scenario = load({ ...files, 'app/crds/c.yaml': yaml('c'), 'app/db/deep/d.yaml': yaml('d') }, [
    'app',
    'app/crds',
  ]);
  expect([namesIn(scenario), scenario.warnings]).toEqual([
    ['Secret a', 'Secret b', 'Secret c'],
    [{ subject: 'app/db', message: expect.stringContaining('not read') }],
  ]);
});

test('a file that a failed export has left empty gets a warning', () => {
  expect(load({ 'a.yaml': '', 'a.yaml.yaml': yaml('a') }).warnings).toEqual([
    { subject: 'a.yaml', message: 'holds no objects' },
  ]);
});

test('generateName gives each object a name of its own, and a kind may end in List', () => {
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { generateName: 'run-' } };
  const names = namesIn(
    load({}, [job, job, { apiVersion: 'example.com/v1', kind: 'AccessList', metadata: { name: 'a' } }]),
  );
  const generated = expect.stringMatching(/^Job run-\w{5}$/);
  expect([...new Set(names)]).toEqual([generated, generated, 'AccessList a']);
});

const laughs = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join('\n');

test.each([
  [{ 'app/values.yaml': 'replicas: 2' }, 'app', /app\/values.yaml.*apiVersion: is required/s],
  [{ 'app/deep/a.yaml': yaml('a') }, 'app', 'app: it has no .yaml, .yml or .json file'],
  [{ 'a.yaml': `${yaml('a')}---\n${list('List', '{}')}` }, 'a.yaml', 'a.yaml, object 2, item 1'],
  [{ 'a.yaml': `${yaml('a')}  - b\n` }, 'a.yaml', /a.yaml: line 5/],
  [{ 'a.yaml': yaml('{{ .Release.Name }}') }, 'a.yaml', /a.yaml: line 4 is a template.*helm template/],
  [{ 'a.yaml': 'apiVersion: kustomize.config.k8s.io/v1beta1' }, 'a.yaml', /a.yaml.*kubectl kustomize/],
  [{ 'a.yaml': `a0: &a0 [x]\n${laughs}` }, 'a.yaml', /a.yaml: Excessive alias count/],
  [{}, 'https://127.0.0.1/install.yaml', 'the testbed downloads nothing'],
])('bad input is refused with its file and the cause (%#)', (files, entry, message) => {
  expect(() => load(files, [entry])).toThrow(message);
});
