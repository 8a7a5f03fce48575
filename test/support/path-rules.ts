// The rules of the Step Functions guide's page "Using JSONPath paths".

/** After a dot, a name may have no punctuation but `_`, and may not begin with a digit. */
const NAME = String.raw`[A-Za-z_\P{ASCII}][\w\P{ASCII}]*`;
const SELECTS_ONE = String.raw`\.${NAME}|\.?\['(?:[^'\\]|\\.)+'\]|\[\d+\]`;
const SELECTS_MANY = String.raw`\.\.${NAME}|\.\*|\[(?:\*|-?\d*:-?\d*|\d+(?:, ?\d+)+|\?\(.+?\))\]`;

const pathOf = (steps) => new RegExp(String.raw`^\$\$?(?:${steps})*$`, 'u');
const PATH = pathOf(`${SELECTS_ONE}|${SELECTS_MANY}`);
const REFERENCE_PATH = pathOf(SELECTS_ONE);

/** What is wrong with a path, if anything. */
export function pathFault(path) {
  if (typeof path === 'string' && PATH.test(path)) return undefined;
  return `${path} is not a path. It begins with $, and a name with punctuation needs brackets: $.a['b-c']`;
}

/** The same for a path that must select a single node. */
export function referencePathFault(path) {
  return pathFault(path) ?? (REFERENCE_PATH.test(path) ? undefined : `${path} is not a reference path`);
}
