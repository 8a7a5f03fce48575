// A second opinion on the zips, from a library that did not write them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/command.ts';
import { exportIn } from '../support/export.ts';
import { runProgram } from './program.ts';

const LIST = `
import stat, sys, zipfile
for path in sys.argv[1:]:
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            archive.read(entry)
            print(entry.filename, 'unix' if entry.create_system == 3 else 'other', stat.filemode(entry.external_attr >> 16))
`;

test('Python reads each zip, finds files that anyone may read, and notices one that is damaged', async () => {
  const functions = join((await exportIn(scratch(), { clusterName: 'prod', groups: ['a'] })).folder, 'functions');
  const zips = readdirSync(functions).map((name) => join(functions, name));
  const { stdout, stderr } = await runProgram('python', ['-c', LIST, ...zips]);
  expect(stderr).toBe('');
  expect(new Set(stdout.trim().split('\n'))).toEqual(
    new Set(['index.mjs unix -rw-r--r--', 'settings.json unix -rw-r--r--']),
  );

  writeFileSync(zips[0], readFileSync(zips[0]).fill(0, 1000, 1100));
  expect((await runProgram('python', ['-c', LIST, zips[0]])).status).toBe(1);
});
