import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runNode, scratch } from '../support/command.ts';
import { COMMAND, runCommand } from '../support/export.ts';

const EXPORT = ['export', '--config', 'lifecycle.yaml', '--out', 'out'];

/** The command, installed where the only other packages are these, which have a version and no code. */
function installedWith(packages) {
  const cwd = scratch();
  cpSync(COMMAND, join(cwd, 'dist/cli.js'));
  for (const file of ['package.json', 'dist/package.json']) cpSync(join(ROOT, file), join(cwd, file));
  for (const [name, version] of Object.entries(packages)) {
    mkdirSync(join(cwd, 'node_modules', name), { recursive: true });
    writeFileSync(join(cwd, 'node_modules', name, 'package.json'), JSON.stringify({ name, version }));
  }
  return (...args) => runNode(['dist/cli.js', ...args], { cwd, env: { CDK_OUTDIR: 'cdk.out' } });
}

test.each([
  [['--help'], 'Exit status'],
  [['export', '--help'], '--json'],
  [['app', '--help'], 'cdk deploy --app'],
  [['--version'], JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version],
])('%j needs no CDK', async (args, text) => {
  expect(await installedWith({})(...args)).toEqual({ status: 0, stdout: expect.stringContaining(text), stderr: '' });
});

test.each([
  [EXPORT, {}, 'aws-cdk-lib is not installed, and constructs is not installed'],
  [['app'], { 'aws-cdk-lib': '2.1000.0' }, 'but constructs is not installed'],
  [EXPORT, { 'aws-cdk-lib': '2.99.0', constructs: '10.5.0' }, 'aws-cdk-lib is 2.99.0, and must be 2.2'],
])('%j with the peers %j says what to install', async (args, packages, message) => {
  const { status, stderr } = await installedWith(packages)(...args);
  expect(status).toBe(2);
  expect(stderr).toContain(message);
  expect(stderr).toMatch(/\n {2}npm install aws-cdk-lib@2 constructs@10\n$/);
});

test('a fault that is not in the input ends with 1, and no stack trace', async () => {
  const { status, stderr } = await installedWith({ 'aws-cdk-lib': '2.1000.0', constructs: '10.5.0' })(...EXPORT);
  expect([status, stderr]).toEqual([1, expect.stringContaining("Cannot find module 'aws-cdk-lib")]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each([
  [['exprot'], 'Did you mean export?'],
  [['export', '--config', 'a.yaml'], "required option '--out <dir>'"],
  [['export', '--config', 'a.yaml', '--out', ''], 'Give a path.'],
  [EXPORT, 'Cannot read lifecycle.yaml'],
  [['app'], 'The CDK CLI runs this command'],
])('%j is bad input, in words and as JSON', async (args, message) => {
  const cwd = scratch();
  const [plain, json] = await Promise.all([runCommand(args, { cwd }), runCommand([...args, '--json'], { cwd })]);
  expect(plain).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(plain.stderr).not.toMatch(/^\s+at /m);
  expect([json.status, JSON.parse(json.stdout)]).toEqual([2, { error: expect.stringContaining(message) }]);
});

test('with no command it shows the usage, as bad input', async () => {
  expect(await runCommand([])).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining('Usage:') });
});

test('with no context, `app` shows commands that work without a clone', async () => {
  const { status, stderr } = await runCommand(['app'], { env: { CDK_OUTDIR: scratch() } });
  expect(status).toBe(2);
  expect(stderr).toContain('npx cdk deploy --app "npx eks-node-lifecycle app" -c config=lifecycle.yaml');
});
