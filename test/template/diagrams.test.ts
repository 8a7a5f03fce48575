import { App } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { expect, test } from 'vitest';
import { parseConfig } from '../../infra/config/schema.ts';
import { NodeLifecycleStack } from '../../infra/stack.ts';
import { machinesOf } from '../support/template.ts';

const SHAPES = { Task: ['[', ']'], Choice: ['{', '}'], Succeed: ['([', '])'], Fail: ['([', '])'] };

const OPERATORS = {
  StringEquals: 'is',
  BooleanEquals: 'is',
  StringMatches: 'matches',
  NumericGreaterThanEquals: '≥',
  NumericLessThanEquals: '≤',
  TimestampLessThanEqualsPath: 'is before',
  TimestampGreaterThanEqualsPath: 'is past',
};

/** A rule in a few words, without the checks that only keep it from failing on a missing field. */
function wordsFor({ Next: _next, Variable, And, Or, Not, ...comparison }) {
  const field = (path) => String(path).replace(/^\$.*[.[]'?|'\]$/g, '');
  const part = (rule) => (And && rule.Or?.length > 1 ? `(${wordsFor(rule)})` : wordsFor(rule));
  if (And || Or) return [...new Set((And ?? Or).map(part))].filter(Boolean).join(And ? ' and ' : ' or ');
  if (Not) {
    const words = wordsFor(Not);
    return /^has \w+$/.test(words) ? words.replace('has', 'has no') : words && `not (${words})`;
  }
  const [[operator, value]] = Object.entries(comparison);
  if (operator === 'IsPresent') return '';
  if (operator.startsWith('Is')) return /Cause|giveUpAt|Value/.test(Variable) ? '' : `has ${field(Variable)}`;
  return `${field(Variable)} ${OPERATORS[operator] ?? operator} ${field(value).replaceAll('*', '')}`;
}

function diagramOf({ StartAt, States }) {
  const names = Object.keys(States).sort((a, b) => Number(b === StartAt) - Number(a === StartAt));
  const id = (name) => `s${names.indexOf(name)}`;
  const lines = names.flatMap((name) => {
    const { Type, Next, Default, Choices = [], Catch = [] } = States[name];
    const [open, close] = SHAPES[Type] ?? ['(', ')'];
    return [
      `${id(name)}${open}"${name}"${close}`,
      ...Choices.map((rule) => `${id(name)} -- "${wordsFor(rule) || 'yes'}" --> ${id(rule.Next)}`),
      ...[Next, Default].filter(Boolean).map((next) => `${id(name)} --> ${id(next)}`),
      ...new Set(Catch.map((route) => `${id(name)} -.-> ${id(route.Next)}`)),
    ];
  });
  return ['```mermaid', 'flowchart TD', ...lines.map((line) => `  ${line}`), '```'].join('\n');
}

test('the diagrams in the manual are those of the machines. `npm run generate` renews them', async () => {
  const config = { clusterName: 'prod', groups: ['workers'], interruptions: { scheduledMaintenance: true } };
  const notifications = 'arn:aws:sns:us-east-1:111122223333:alerts';
  const stack = new NodeLifecycleStack(new App(), parseConfig({ ...config, notifications }, 'the config'));
  const machines = machinesOf(Template.fromStack(stack).toJSON());
  const sections = Object.entries(machines).map(([name, definition]) => {
    const summary = definition.Comment.replace(/^\w+: (.)/, (_match, first) => first.toUpperCase());
    return `## ${name}\n\n${summary}.\n\n${diagramOf(definition)}\n`;
  });
  const heading =
    '# The state machines\n\n`npm run generate` draws these from the definitions. A dotted line is a Catch.\n';
  await expect([heading, ...sections].join('\n')).toMatchFileSnapshot('../../docs/machines.md');
});
