// `npm run test:package [-- --git]`: installs the package as a user would, and runs the README's example with it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformSync } from 'esbuild';
import { ROOT } from './process.mjs';

const RELATIVE_LINK = /\]\((?![a-z]+:)([^)#\s]+)/g;

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const own = (...path) => join(ROOT, 'node_modules', ...path);
// Without npm's own settings for this checkout, or its programs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([key]) => !/^npm_(package|lifecycle|config_local)/.test(key)),
);
env.PATH = env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);

function run(cwd, program, args, more = {}) {
  execFileSync(program, args, { cwd, env: { ...env, ...more }, stdio: ['ignore', 'inherit', 'inherit'] });
}

function install(project, source) {
  const peers = Object.keys(readJson(ROOT, 'package.json').peerDependencies);
  const pinned = peers.map((name) => `${name}@${readJson(own(name), 'package.json').version}`);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  run(project, 'npm', [
    'install',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    '--loglevel=error',
    source,
    ...pinned,
  ]);
  assert(!existsSync(join(project, 'node_modules/esbuild')), 'The package must not need esbuild');
}

function synthesizeExample(project, format) {
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'));
  const [source, script] = format === 'esm' ? ['app.mts', 'app.mjs'] : ['app.cts', 'app.cjs'];
  writeFileSync(join(project, source), example);
  writeFileSync(join(project, script), transformSync(example, { loader: 'ts', format }).code);
  const checks = ['--noEmit', '--strict', '--module', 'nodenext', '--skipLibCheck'];
  run(project, process.execPath, [own('typescript/bin/tsc'), ...checks, source]);

  const out = join(project, `out-${format}`);
  run(project, process.execPath, [script], { CDK_OUTDIR: out, CDK_DOCKER: 'false', PATH: dirname(process.execPath) });
  const template = readJson(
    out,
    readdirSync(out).find((file) => file.endsWith('.template.json')),
  );
  assert(
    Object.values(template.Resources).some(({ Type }) => Type === 'AWS::AutoScaling::LifecycleHook'),
    'No hook was synthesized',
  );
}

function loadBundles(project) {
  const dist = join(project, 'node_modules/eks-node-lifecycle/dist');
  for (const handler of readdirSync(join(ROOT, 'functions/handlers'))) {
    const url = pathToFileURL(join(dist, 'functions', handler.replace('.ts', ''), 'index.mjs'));
    const load = `if (typeof (await import('${url}')).handler !== 'function') throw new Error('No handler')`;
    run(project, process.execPath, ['--input-type=module', '--no-warnings', '--eval', load]);
  }
  const notices = readFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['@kubernetes/client-node', '@middy/core', 'zod', 'yaml'])
    assert(notices.includes(`\n${name} `), `No notice for ${name}`);
}

/** An alarm sends its reader to the packaged runbook, so the pages that it leads to must be there too. */
function checkLinks(project) {
  const root = join(project, 'node_modules/eks-node-lifecycle');
  const files = readdirSync(root, { recursive: true });
  const broken = files
    .filter((file) => file.endsWith('.md'))
    .flatMap((page) =>
      [...readFileSync(join(root, page), 'utf8').matchAll(RELATIVE_LINK)]
        .filter(([, target]) => !files.includes(join(dirname(page), target, '.')))
        .map(([, target]) => `${page} -> ${target}`),
    );
  assert(broken.length === 0, `These links lead out of the package:\n${broken.join('\n')}`);
}

const folder = mkdtempSync(join(tmpdir(), 'eks-node-lifecycle-package-'));
try {
  run(ROOT, 'npm', ['pack', '--loglevel=error', '--pack-destination', folder]);
  const tarball = join(folder, readdirSync(folder)[0]);
  run(folder, process.execPath, [own('.bin/publint'), 'run', '--strict', tarball]);
  run(folder, process.execPath, [own('.bin/attw'), '--no-definitely-typed', tarball]);

  const sources = { tarball, ...(process.argv.includes('--git') && { git: `git+${pathToFileURL(ROOT)}` }) };
  for (const [name, source] of Object.entries(sources)) {
    const project = join(folder, name);
    install(project, source);
    checkLinks(project);
    for (const format of ['cjs', 'esm']) synthesizeExample(project, format);
    loadBundles(project);
    console.log(
      `From the ${name}, on Node ${process.version}: the example synthesizes in both formats, each bundle loads, and each link stays inside.`,
    );
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
