// The commands that call a cluster or an account. They are a bundle of their own, so that `--help` need not parse it.
// Nothing in it may `import()` our code: esbuild then leaves a module that is also reached by `export *` uninitialized.
// These four are what `functions/` uses and Node 20 lacks. `npm run test:package` finds any other.
import 'core-js/es/array/from-async.js';
import 'core-js/es/map/group-by.js';
import 'core-js/es/object/group-by.js';
import 'core-js/es/promise/with-resolvers.js';

export { runPlan } from './plan/run.ts';
export { runRotate } from './rotate/run.ts';
export { runStatus } from './status/run.ts';
