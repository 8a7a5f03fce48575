// Finds each path and intrinsic function of a definition, and holds it to the rule for its field.
import { intrinsicFault } from './intrinsic-rules.ts';
import { pathFault, referencePathFault } from './path-rules.ts';

/** The fields in which a key that ends in `.$` has an expression, at any depth. */
const TEMPLATES = ['Parameters', 'ResultSelector', 'ItemSelector', 'Credentials'];
const GIVES_A_STRING = /^States\.(Format|JsonToString|ArrayGetItem|Base64Encode|Base64Decode|Hash|UUID)\(/;

const isObject = (value) => typeof value === 'object' && value !== null;
const isCall = (value) => typeof value === 'string' && /^[\w.]+\(/.test(value);

function fieldFault(field, value) {
  if (field.endsWith('.$')) return 'this is no place for an expression';
  if (field !== 'Variable' && !field.endsWith('Path')) return undefined;
  if (value === null && ['InputPath', 'OutputPath', 'ResultPath'].includes(field)) return undefined;
  if (field === 'InputPath' || field === 'OutputPath') return pathFault(value);
  if (field === 'ResultPath' && String(value).startsWith('$$')) return 'the context object cannot be written';
  if ((field === 'ErrorPath' || field === 'CausePath') && isCall(value)) {
    return intrinsicFault(value) ?? (GIVES_A_STRING.test(value) ? undefined : 'this function gives no string');
  }
  return referencePathFault(value);
}

function templateFault(key, value, siblings) {
  if (!key.endsWith('.$')) {
    const looksLikeOne = typeof value === 'string' && /^(\$\$?([.[]|$)|States\.\w+\()/.test(value);
    return looksLikeOne ? 'without .$ on the key, this is only text' : undefined;
  }
  if (Object.hasOwn(siblings, key.slice(0, -2))) return 'the key is there twice, with and without .$';
  return isCall(value) ? intrinsicFault(value) : pathFault(value);
}

function* faultsUnder(node, place, inTemplate) {
  for (const [key, value] of Object.entries(node)) {
    const here = `${place}/${key}`;
    const fault = inTemplate ? templateFault(key, value, node) : fieldFault(key, value);
    if (fault) yield `${here}: ${fault}`;
    // A Pass state's Result is data, whatever its keys.
    if (!isObject(value) || (key === 'Result' && !inTemplate)) continue;
    if (key === 'States' && !inTemplate) yield* faultsOfStates(value, here);
    else yield* faultsUnder(value, here, inTemplate || TEMPLATES.includes(key));
  }
}

function* faultsOfStates(states, place) {
  for (const [name, state] of Object.entries(states)) yield* faultsUnder(state, `${place}/${name}`, false);
}

/** One line for each expression that breaks a rule, with its place in the definition. */
export function expressionFaults(definition) {
  return [...faultsUnder(definition, '', false)];
}
