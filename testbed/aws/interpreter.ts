// The interpreter, with one fault mended. It drops every backslash from the result of an intrinsic function, which
// spoils the JSON of States.JsonToString. In AWS and in moto only a function's own literal text has escapes.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import type * as Published from 'aws-local-stepfunctions';

const MENDS = [
  [String.raw`result = result.replaceAll("\\", "");`, ''],
  [
    'return arg.slice(1, lastSingleQuote);',
    String.raw`return arg.slice(1, lastSingleQuote).replace(/\\(['\\])/g, "$1");`,
  ],
] as const;

/** The package exports nothing by which to reach its functions, so the mends are made to its text. */
function load(): typeof Published {
  const filename = createRequire(import.meta.url).resolve('aws-local-stepfunctions');
  const source = MENDS.reduce(
    (text, [fault, mend]) => {
      if (!text.includes(fault))
        throw new Error(`${filename} no longer has "${fault}". See whether it needs the mend.`);
      return text.replace(fault, () => mend);
    },
    readFileSync(filename, 'utf8'),
  );
  const module = { exports: {} };
  compileFunction(source, ['module', 'exports', 'require'], { filename })(
    module,
    module.exports,
    createRequire(filename),
  );
  return module.exports as typeof Published;
}

const mended = load();

/** Runs a definition. */
export const StateMachine: typeof Published.StateMachine = mended.StateMachine;
export type StateMachine = Published.StateMachine;

/** What a run of it fails with. */
export const ExecutionError: typeof Published.ExecutionError = mended.ExecutionError;
