// The rules of the Step Functions guide's page "Intrinsic functions for JSONPath states".
import { pathFault } from './path-rules.ts';

/** The fewest and the most arguments of each function. */
const ARGUMENTS = {
  'States.Array': [0, Infinity],
  'States.ArrayContains': [2, 2],
  'States.ArrayGetItem': [2, 2],
  'States.ArrayLength': [1, 1],
  'States.ArrayPartition': [2, 2],
  'States.ArrayRange': [3, 3],
  'States.ArrayUnique': [1, 1],
  'States.Base64Decode': [1, 1],
  'States.Base64Encode': [1, 1],
  'States.Format': [1, Infinity],
  'States.Hash': [2, 2],
  'States.JsonMerge': [3, 3],
  'States.JsonToString': [1, 1],
  'States.MathAdd': [2, 2],
  'States.MathRandom': [2, 3],
  'States.StringSplit': [2, 2],
  'States.StringToJson': [1, 1],
  'States.UUID': [0, 0],
};

/** In one field. The guide's example counts every call, and not the depth. */
const MOST_CALLS = 10;

const CALL = /^[\w.]+\(\s*/;
const STRING = /^'(?:[^'\\]|\\.)*'/s;
const PATH = /^\$(?:\[(?:'(?:[^'\\]|\\.)*'|[^\]'])*\]|[^\s,)[])*/;
const CONSTANT = /^(?:-?\d+(?:\.\d+)?|true|false|null)/;

class Fault extends Error {}

/** Reads an expression from the left, and throws at the first fault. */
class Reader {
  calls = 0;

  constructor(text) {
    this.rest = text;
  }

  take(pattern) {
    const [taken] = pattern.exec(this.rest) ?? [];
    this.rest = this.rest.slice(taken?.length ?? 0);
    return taken;
  }

  need(pattern, what) {
    const taken = this.take(pattern);
    if (taken === undefined) throw new Fault(`expected ${what} at "${this.rest}"`);
    return taken;
  }

  call() {
    const [name] = this.need(CALL, 'a function').split('(');
    if (!Object.hasOwn(ARGUMENTS, name)) throw new Fault(`there is no function ${name}`);
    if (++this.calls > MOST_CALLS) throw new Fault(`a field may have only ${MOST_CALLS} functions`);
    const args = [];
    while (!this.take(/^\s*\)/)) {
      if (args.length > 0) this.need(/^\s*,\s*/, 'a comma or )');
      args.push(this.argument());
    }
    checkArguments(name, args);
    return name;
  }

  argument() {
    if (CALL.test(this.rest)) return this.call();
    const path = this.take(PATH);
    if (path && pathFault(path)) throw new Fault(pathFault(path));
    return path ?? this.take(STRING) ?? this.need(CONSTANT, 'an argument');
  }
}

function checkArguments(name, args) {
  const [fewest, most] = ARGUMENTS[name];
  if (args.length < fewest || args.length > most) throw new Fault(`${name} does not take ${args.length} arguments`);
  for (const [index, argument] of args.entries()) {
    const isTemplate = name === 'States.Format' && index === 0;
    if (isTemplate && CONSTANT.test(argument)) throw new Fault('a template must be a string');
    if (!STRING.test(argument)) continue;

    const unescaped = argument.replace(/\\['{}\\]/g, ' ');
    if (unescaped.includes('\\')) throw new Fault(`only ', {, } and \\ can be escaped, in ${argument}`);
    const pieces = isTemplate ? unescaped.split('{}') : [unescaped];
    if (/[{}]/.test(pieces.join(''))) throw new Fault(`a brace must be escaped, in ${argument}`);
    if (isTemplate && pieces.length !== args.length) {
      throw new Fault(`${pieces.length - 1} placeholders have ${args.length - 1} values`);
    }
  }
}

/** What is wrong with a call of an intrinsic function, if anything. */
export function intrinsicFault(text) {
  const reader = new Reader(text);
  try {
    reader.call();
    reader.need(/^$/, 'the end');
    return undefined;
  } catch (error) {
    if (error instanceof Fault) return error.message;
    throw error;
  }
}
