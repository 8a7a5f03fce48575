// Bundles the handlers, the construct, the app and the command into dist/, unless they are up to date.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { noticesFor } from './notices.mjs';
import { ROOT } from './process.mjs';
import { shake, shakeKubernetes } from './shake.mjs';

const DIST = join(ROOT, 'dist');
const STAMP = join(DIST, 'sources.sha256');

function hashSources() {
  const sources = ['cli', 'functions', 'infra', 'statemachines'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => join(folder, file)),
  );
  const hash = createHash('sha256');
  for (const file of [
    ...sources.sort(),
    'package-lock.json',
    'scripts/build.mjs',
    'scripts/notices.mjs',
    'scripts/shake.mjs',
  ]) {
    hash.update(file).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}

const keepLiveApart = {
  name: 'keep-live-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\.\/live\.ts$/ }, () => ({ path: './cli-live.js', external: true })),
};

async function build() {
  const esbuild = await import('esbuild').catch(() => {
    console.error('The dependencies are not installed. Run `npm ci` first.');
    process.exit(1);
  });
  const shared = {
    absWorkingDir: ROOT,
    bundle: true,
    platform: 'node',
    outdir: DIST,
    logLevel: 'warning',
    metafile: true,
    target: 'node20',
  };
  rmSync(DIST, { recursive: true, force: true });

  const handlers = await esbuild.build({
    ...shared,
    entryPoints: readdirSync(join(ROOT, 'functions/handlers')).map((file) => ({
      in: `functions/handlers/${file}`,
      out: `functions/${basename(file, '.ts')}/index`,
    })),
    outExtension: { '.js': '.mjs' },
    format: 'esm',
    // The AWS SDK's ES modules can be tree-shaken, and its CommonJS ones cannot.
    mainFields: ['module', 'main'],
    minify: true,
    plugins: [shake],
    banner: {
      js: "import{createRequire as bundleRequire}from'node:module';const require=bundleRequire(import.meta.url);",
    },
  });

  // The construct replaces it for a stack that has such settings.
  for (const name of ['drain', 'launch', 'rotate', 'sweep'])
    writeFileSync(join(DIST, 'functions', name, 'settings.json'), '{}');

  // CommonJS, because both kinds of app can load that on Node 20.
  const commonJs = {
    ...shared,
    format: 'cjs',
    external: ['aws-cdk-lib', 'constructs'],
    define: { 'import.meta.dirname': '__dirname' },
  };
  const construct = await esbuild.build({
    ...commonJs,
    entryPoints: { index: 'infra/index.ts', app: 'infra/app.ts', cli: 'cli/main.ts' },
    plugins: [keepLiveApart],
  });
  const command = await esbuild.build({
    ...commonJs,
    entryPoints: { 'cli-live': 'cli/live.ts' },
    mainFields: ['module', 'main'],
    minify: true,
    keepNames: true,
    plugins: [shakeKubernetes],
  });
  writeFileSync(
    join(DIST, 'THIRD-PARTY-NOTICES.txt'),
    noticesFor([handlers, construct, command].map(({ metafile }) => metafile)),
  );
  writeFileSync(join(DIST, 'package.json'), '{ "type": "commonjs" }\n');
}

const hash = hashSources();
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== hash) {
  console.error('set-up: building the handlers and the construct');
  await build();
  writeFileSync(STAMP, hash);
}
