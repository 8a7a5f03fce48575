// `npm run test:package [-- --git] [--keep]`: installs the package as a user would, on Node 20 with the oldest and the
// newest CDK, and uses the construct and the command there.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { compareExports, compareWithCheckout, runCommands } from './package/command.mjs';
import { checkWithNag2, compileSource, synthesizeExample } from './package/construct.mjs';
import { checkLinks, loadBundles } from './package/contents.mjs';
import { createProject, NODE, outputOf, own, PEERS, run } from './package/project.mjs';
import { ROOT } from './process.mjs';

const { values: flags } = parseArgs({ options: { git: { type: 'boolean' }, keep: { type: 'boolean' } } });

/** Uses the package with one version of CDK. */
function tryIn(project, source, peers) {
  createProject(project, source, peers);
  const version = outputOf(project, 'node', ['--version']).trim();
  assert.match(version, /^v20\./);
  for (const format of ['cjs', 'esm']) synthesizeExample(project, format);
  const exported = runCommands(project);
  console.log(
    `On Node ${version} with ${peers.join(' and ')}: the example synthesizes, and app, plan and export work.`,
  );
  return { project, exported };
}

const folder = mkdtempSync(join(tmpdir(), 'eks-node-lifecycle-package-'));
try {
  run(ROOT, 'npm', ['pack', '--loglevel=error', '--pack-destination', folder]);
  const tarball = join(folder, readdirSync(folder)[0]);
  run(folder, NODE, [own('.bin/publint'), 'run', '--strict', tarball]);
  run(folder, NODE, [own('.bin/attw'), '--no-definitely-typed', tarball]);

  const sources = { tarball, ...(flags.git && { git: `git+${pathToFileURL(ROOT)}` }) };
  for (const [name, source] of Object.entries(sources)) {
    const [oldest, newest] = ['oldest', 'newest'].map((age) =>
      tryIn(join(folder, `${name}-${age}`), source, PEERS[age]),
    );
    compareExports(oldest.exported, newest.exported);
    checkLinks(newest.project);
    loadBundles(newest.project);
    // The last commit may differ from the checkout.
    if (source === tarball) {
      compareWithCheckout(newest.exported, join(folder, 'export'));
      compileSource(oldest.project);
      checkWithNag2(oldest.project);
    }
    console.log(`From the ${name}: both versions give the same stack, each bundle loads, and each link stays inside.`);
  }
} finally {
  if (flags.keep) console.log(`The projects are in ${folder}`);
  else rmSync(folder, { recursive: true, force: true });
}
