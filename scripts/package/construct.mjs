// The construct, in a user's own app.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { transformSync } from 'esbuild';
import { ROOT } from '../process.mjs';
import { install, NODE, own, readJson, run } from './project.mjs';

const NAG_2 = 'cdk-nag@2.38.2';
/** What cli/live.ts adds, and the later string methods, which Node 20 has. */
const COMMAND_LIBS = ['esnext.array', 'es2024.collection', 'es2024.object', 'es2024.promise', 'es2024.string'];

/** The README's example compiles, and synthesizes a hook. */
export function synthesizeExample(project, format) {
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'));
  const [source, script] = format === 'esm' ? ['app.mts', 'app.mjs'] : ['app.cts', 'app.cjs'];
  writeFileSync(join(project, source), example);
  writeFileSync(join(project, script), transformSync(example, { loader: 'ts', format }).code);
  const checks = ['--noEmit', '--strict', '--module', 'nodenext', '--skipLibCheck'];
  run(project, NODE, [own('typescript/bin/tsc'), ...checks, source]);

  const out = join(project, `out-${format}`);
  run(project, NODE, [script], { CDK_OUTDIR: out, CDK_DOCKER: 'false', PATH: dirname(NODE) });
  const template = readJson(
    out,
    readdirSync(out).find((file) => file.endsWith('.template.json')),
  );
  assert(
    Object.values(template.Resources).some(({ Type }) => Type === 'AWS::AutoScaling::LifecycleHook'),
    'No hook was synthesized',
  );
}

/**
 * Our source compiles against the project's CDK and Node 20's JavaScript. That finds a newer member on a path that no
 * example takes, and a newer type in our declarations, which `skipLibCheck` hides from the example.
 */
export function compileSource(project) {
  const theirs = (path) => [join(project, 'node_modules', path, 'index.d.ts')];
  const paths = {
    'aws-cdk-lib': theirs('aws-cdk-lib'),
    'aws-cdk-lib/*': theirs('aws-cdk-lib/*'),
    constructs: theirs('constructs/lib'),
  };
  for (const [folder, more] of Object.entries({ infra: [], cli: COMMAND_LIBS })) {
    const config = {
      extends: join(ROOT, 'tsconfig.json'),
      compilerOptions: { paths, lib: ['es2023', ...more], typeRoots: [own('@types')] },
      include: [join(ROOT, folder)],
    };
    writeFileSync(join(project, 'source.json'), JSON.stringify(config));
    run(project, NODE, [own('typescript/bin/tsc'), '--project', 'source.json']);
  }
}

/** cdk-nag 3 needs a newer CDK than our oldest, so users of that have cdk-nag 2. */
export function checkWithNag2(project) {
  // It asks for a newer `constructs` than our oldest, and works with that too.
  install(project, '--legacy-peer-deps', NAG_2);
  cpSync(join(import.meta.dirname, 'nag-2-app.cjs'), join(project, 'nag-2-app.cjs'));
  run(project, NODE, ['nag-2-app.cjs']);
}
