// Which Nodes the arguments mean.
import didYouMean from 'didyoumean2';
import { liveliest, type Node, parseSelector, type Requirement, selects } from '../../functions/model/index.ts';
import { InputError } from '../../infra/config/input-error.ts';

/** The arguments, once they are checked. */
export type Choice =
  | { readonly by: 'all' }
  | { readonly by: 'names'; readonly names: readonly string[] }
  | { readonly by: 'selector'; readonly written: string; readonly matchExpressions: Requirement[] };

/** Checks that the Nodes are given in one way. */
export function readChoice(names: readonly string[], { selector, all }: { selector?: string; all?: boolean }): Choice {
  if ([names.length > 0, selector, all].filter(Boolean).length !== 1)
    throw new InputError('Say which Nodes to plan, in one way: their names or instance ids, --selector, or --all.');
  if (!selector) return all ? { by: 'all' } : { by: 'names', names };
  const matchExpressions = parseSelector(selector);
  if (matchExpressions) return { by: 'selector', written: selector, matchExpressions };
  throw new InputError(
    `${selector} is not a label selector. Write one as kubectl takes it, such as "pool=batch,env in (a,b)".`,
  );
}

function nodeFor(given: string, nodes: readonly Node[]): Node {
  // As `kubectl get nodes -o name` prints it.
  const name = given.trim().replace(/^nodes?\//, '');
  const node = nodes.find((it) => it.name === name) ?? liveliest(nodes, name);
  if (node) return node;
  const names = nodes.map((it) => it.name);
  const meant = names.find((it) => it.startsWith(`${name}.`)) ?? didYouMean(name, names, { threshold: 0.7 });
  const fix = meant ? `Did you mean ${meant}?` : '`kubectl get nodes` lists them. Check the context too.';
  throw new InputError(`The cluster has no Node with the name or instance id "${name}". ${fix}`);
}

/** The Nodes to plan. Those of one batch go together. */
export function batchesOf(choice: Choice, nodes: readonly Node[]): Node[][] {
  if (choice.by === 'names') return [[...new Set(choice.names.map((name) => nodeFor(name, nodes)))]];
  if (nodes.length === 0) throw new InputError('The cluster has no Node. Check the context.');
  if (choice.by === 'all') return nodes.map((node) => [node]);
  const selected = nodes.filter(({ labels }) => selects(choice, labels));
  if (selected.length > 0) return [selected];
  throw new InputError(`No Node matches ${choice.written}. \`kubectl get nodes --show-labels\` lists their labels.`);
}
