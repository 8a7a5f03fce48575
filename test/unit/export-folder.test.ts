import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { writeExport } from '../../cli/export/folder.ts';
import { zipOf } from '../../cli/export/zip.ts';
import { scratch } from '../support/command.ts';
import { contentsOf } from '../support/export.ts';

vi.mock('node:fs', { spy: true });
const real = await vi.importActual('node:fs');

const FIRST = { 'template.json': 'one\n', 'functions/a.zip': 'a', 'main.tf': 'module\n' };
const SECOND = { 'template.json': 'two\n', 'functions/b.zip': 'b', 'main.tf': 'module 2\n' };

function write(folder, files) {
  return writeExport(folder, new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])), {});
}

function put(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
  }
  return folder;
}

function exportedTo(files) {
  const folder = scratch();
  write(folder, files);
  return folder;
}

const refusal = (text) => expect.objectContaining({ name: 'InputError', message: expect.stringContaining(text) });

test("a second export replaces the first, and leaves the user's files", () => {
  const theirs = { 'backend.tf': 'theirs', 'functions/theirs.zip': 'theirs', 'terraform.tfstate': '{}' };
  const folder = put(exportedTo(FIRST), theirs);
  write(folder, SECOND);
  expect(contentsOf(folder)).toEqual({ ...contentsOf(exportedTo(SECOND)), ...theirs });
});

test.each([
  ['a main.tf of their own', () => put(scratch(), { 'main.tf': 'theirs' }), "main.tf is no export's"],
  [
    'an export.json of their own',
    () => put(scratch(), { 'export.json': '{"files":{}}' }),
    "export.json is no export's",
  ],
  ['a folder by the name of a file', () => put(scratch(), { 'main.tf/x': '' }), "main.tf is no export's"],
  ['a file by the name of a folder', () => put(scratch(), { functions: '' }), 'Give --out a folder'],
  ['an edit', () => put(exportedTo(FIRST), { 'main.tf': 'edited' }), 'main.tf was changed after the last export'],
])('the user has %s: the export is refused, and nothing changes', (_what, prepare, message) => {
  const folder = prepare();
  const before = contentsOf(folder);
  expect(() => write(folder, SECOND)).toThrow(refusal(message));
  expect(contentsOf(folder)).toEqual(before);
});

test('a file that is no longer needed stays if the user has changed it', () => {
  const folder = put(exportedTo(FIRST), { 'functions/a.zip': 'patched' });
  write(folder, SECOND);
  expect(contentsOf(folder)).toMatchObject({ ...SECOND, 'functions/a.zip': 'patched' });
});

test('a record cannot have a file outside the folder deleted', () => {
  const parent = put(scratch(), { 'theirs.zip': 'a' });
  const folder = join(parent, 'out');
  write(folder, FIRST);
  put(folder, { 'export.json': contentsOf(folder)['export.json'].replace('functions/a.zip', '../theirs.zip') });
  expect(() => write(folder, SECOND)).toThrow(refusal('export.json'));
  expect(contentsOf(parent)['theirs.zip']).toBe('a');
});

test.each([
  ["Git's other line endings", { 'main.tf': 'module\r\n' }],
  ['an export that was killed half way', { 'template.json': SECOND['template.json'], 'functions/b.zip': 'b' }],
])('an export goes on after %s', (_what, files) => {
  const folder = put(exportedTo(FIRST), files);
  write(folder, SECOND);
  expect(contentsOf(folder)).toEqual(contentsOf(exportedTo(SECOND)));
});

test.each([
  ['writeFileSync', 'new', 4],
  ['writeFileSync', 'earlier', 4],
  ['renameSync', 'new', 4],
  ['renameSync', 'earlier', 8],
])('whichever %s fails, the %s folder is as it was', (call, state, calls) => {
  const mock = { writeFileSync: fs.writeFileSync, renameSync: fs.renameSync }[call];
  const full = Object.assign(new Error('ENOSPC: no space left on device'), { syscall: 'write' });
  for (let succeeding = 0; succeeding < calls; succeeding++) {
    const parent = scratch();
    const folder = join(parent, 'modules', 'lifecycle');
    if (state === 'earlier') write(folder, FIRST);
    const before = contentsOf(parent);
    for (let done = 0; done < succeeding; done++) mock.mockImplementationOnce(real[call]);
    mock.mockImplementationOnce(() => {
      throw full;
    });
    expect(() => write(folder, SECOND)).toThrow(refusal('no space left'));
    expect(contentsOf(parent)).toEqual(before);
  }
});

test("a zip's bytes do not depend on its files' modes or times", () => {
  const files = { 'index.mjs': 'code', 'settings.json': '{}' };
  const other = put(scratch(), files);
  fs.chmodSync(join(other, 'index.mjs'), 0o600);
  fs.utimesSync(join(other, 'index.mjs'), 1e9, 1e9);
  expect(zipOf(other)).toEqual(zipOf(put(scratch(), files)));
});
