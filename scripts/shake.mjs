// An esbuild plugin that lets unused code be dropped from two dependencies, which halves a function's cold start.
// Each rewrite relies on how a dependency is laid out. One that no longer applies fails the build, since the bundles
// would still work, and only grow.
import { readFile } from 'node:fs/promises';

/** A schema of the AWS SDK: an array that runs to the next top-level statement. */
const SCHEMA = /^((?:export )?var \w+\$? = )(\[.*(?:\n[\s\]].*)*);$/gm;

const outOfDate = (what) => ({ text: `${what}. Update that rewrite in scripts/shake.mjs, or remove it.` });

/** The Kubernetes client's default transport, which we replace. Node has the same `fetch` built in. */
function dropUndici(build, matched) {
  build.onResolve({ filter: /^undici$/ }, () => {
    matched();
    return { path: 'undici', namespace: 'built-in' };
  });
  build.onLoad({ filter: /./, namespace: 'built-in' }, () => ({ contents: 'exports.fetch = fetch;' }));
}

/** The Kubernetes client does not say that its modules are free of side effects, so its index would bring them all. */
function markKubernetesPure(build, matched) {
  build.onResolve({ filter: /./ }, async ({ path, importer, resolveDir, kind, pluginData }) => {
    if (pluginData || !importer.includes('@kubernetes') || path.includes('polyfill')) return undefined;
    matched();
    const resolved = await build.resolve(path, { importer, resolveDir, kind, pluginData: true });
    return { path: resolved.path, external: resolved.external, errors: resolved.errors, sideEffects: false };
  });
}

/** esbuild takes a schema's computed keys for side effects, and would keep all of EC2's for the sake of two calls. */
function markSchemasPure(build, matched) {
  build.onLoad({ filter: /@aws-sdk[\\/]client-[\w-]+[\\/]dist-es[\\/]schemas[\\/]\w+\.js$/ }, async ({ path }) => {
    matched();
    const source = await readFile(path, 'utf8');
    const contents = source.replace(SCHEMA, '$1/* @__PURE__ */ (() => $2)();');
    return contents === source ? { errors: [outOfDate(`markSchemasPure found no schema in ${path}`)] } : { contents };
  });
}

const pluginOf = (rewrites) => ({
  name: 'shake',
  setup(build) {
    const unmatched = new Set(rewrites);
    for (const rewrite of rewrites) rewrite(build, () => unmatched.delete(rewrite));
    build.onEnd(({ errors }) => ({
      // A build that has failed may have stopped short of what a rewrite looks for.
      errors: errors.length > 0 ? [] : [...unmatched].map(({ name }) => outOfDate(`${name} matched nothing`)),
    }));
  },
});

export const shake = pluginOf([dropUndici, markKubernetesPure, markSchemasPure]);

/** For the command, which runs on Node 20, where undici does not load. */
export const shakeKubernetes = pluginOf([dropUndici, markKubernetesPure]);
