import { spawnSync } from 'node:child_process';
import { cpSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const from = (path) => `export * from '${path}';`;
const value = (expression) => `export const value = ${expression};`;

const CASES = [
  ['policy/drain', value('Date.now()'), 'refuses'],
  ['policy/drain', value('new Date()'), 'refuses'],
  ['policy/drain', value('new Date(0)'), 'allows'],
  ['policy/launch', value('Math.random()'), 'refuses'],
  ['policy/rotation', value('process.env.NAME'), 'refuses'],
  ['policy', value('await 1'), 'refuses'],
  ['policy', value('setTimeout(String, 1)'), 'refuses'],
  ['model', value('performance.now()'), 'refuses'],
  ['state', value('Date.now()'), 'refuses'],
  ['policy/drain', from('node:fs'), 'refuses'],
  ['policy/drain', from('@aws-sdk/client-ec2'), 'refuses'],
  ['policy/drain', from('../../aws/index.ts'), 'refuses'],
  ['policy/drain', from('../../runtime/telemetry.ts'), 'refuses'],
  ['policy/launch', from('../../drain/index.ts'), 'refuses'],
  ['policy/launch', from('../drain/index.ts'), 'allows'],
  ['policy', from('../drain/index.ts'), 'refuses'],
  ['policy', from('../state/wait.ts'), 'allows'],
  ['model', from('../kubernetes/cluster.ts'), 'refuses'],
  ['state', "export { randomUUID } from 'node:crypto';", 'refuses'],
  ['rotation', from('../drain/execute.ts'), 'refuses'],
  ['rotation', from('../drain/index.ts'), 'allows'],
  ['aws', value('process.env.NAME'), 'refuses'],
  ['kubernetes', from('../policy/sweep.ts'), 'refuses'],
];

const folder = mkdtempSync(join(tmpdir(), 'layers-'));
const fileOf = (index) => `functions/${CASES[index][0]}/case-${index}.ts`;
let complaints;

beforeAll(() => {
  for (const file of ['biome.json', 'scripts/pure.grit']) cpSync(join(ROOT, file), join(folder, file));
  for (const [index, [, code]] of CASES.entries()) {
    mkdirSync(dirname(join(folder, fileOf(index))), { recursive: true });
    writeFileSync(join(folder, fileOf(index)), code);
  }
  const biome = join(ROOT, 'node_modules/@biomejs/biome/bin/biome');
  const args = [biome, 'lint', '--vcs-enabled=false', '--reporter=github', 'functions'];
  complaints = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' }).stdout;
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each(CASES.map(([where, code, verdict], index) => [where, verdict, code, index]))(
  'in functions/%s the linter %s %s',
  (_where, verdict, _code, index) => {
    expect(complaints.includes(fileOf(index)) ? 'refuses' : 'allows').toBe(verdict);
  },
);

test('at most 10 places read the clock', () => {
  const sources = globSync(join(ROOT, 'functions/**/*.ts')).map((file) => readFileSync(file, 'utf8'));
  const reads = sources.join('').match(/Date\.now|new Date\(\)|performance\.now|hrtime/g);
  expect(reads.length).toBeLessThanOrEqual(10);
});
