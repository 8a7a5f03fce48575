import { expect, test } from 'vitest';
import { runProgram } from './program.ts';

test.each([
  ['passes the linter', ['check']],
  ['is formatted', ['format', '--diff']],
])('the Python code %s', async (_what, args) => {
  const { status, stdout, stderr } = await runProgram('ruff', [...args, '--no-cache', '.']);
  expect(status, stdout + stderr).toBe(0);
});
