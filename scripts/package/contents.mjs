// What the installed package holds.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../process.mjs';
import { NODE, run } from './project.mjs';

const RELATIVE_LINK = /\]\((?![a-z]+:)([^)#\s]+)/g;

/** Each function's bundle loads, and what is bundled has its notice. */
export function loadBundles(project) {
  const dist = join(project, 'node_modules/eks-node-lifecycle/dist');
  for (const handler of readdirSync(join(ROOT, 'functions/handlers'))) {
    const url = pathToFileURL(join(dist, 'functions', handler.replace('.ts', ''), 'index.mjs'));
    const load = `if (typeof (await import('${url}')).handler !== 'function') throw new Error('No handler')`;
    run(project, NODE, ['--input-type=module', '--no-warnings', '--eval', load]);
  }
  const notices = readFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['@kubernetes/client-node', '@middy/core', 'zod', 'yaml', 'commander', 'fflate'])
    assert(notices.includes(`\n${name} `), `No notice for ${name}`);
}

/** An alarm sends its reader to the packaged runbook, so the pages that it leads to must be there too. */
export function checkLinks(project) {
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
