// Reads a file as kubectl does, whose YAML is close to 1.1 but has no dates and no base 60.
import { Composer, type CST, LineCounter, Parser, type ScalarTag, type YAMLError } from 'yaml';
import { InputError } from '../../infra/config/input-error.ts';
import { readText } from '../../infra/config/yaml-file.ts';
import { lenientLexer } from './lenient-lexer.ts';

/** Far above what anchors in a manifest need, and far below what would fill the memory. */
const MOST_ALIASES = 100_000;

function scalar(type: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${type}`, default: true, test, resolve };
}

const SCALARS = [
  scalar('bool', /^(y|Y|yes|Yes|YES|on|On|ON)$/, () => true),
  scalar('bool', /^(n|N|no|No|NO|off|Off|OFF)$/, () => false),
  scalar('int', /^[-+]?0[0-7]+$/, (text) => Number.parseInt(text, 8)),
  scalar('int', /^[-+]?[1-9]\d*(_\d+)+$/, (text) => Number(text.replaceAll('_', ''))),
  { tag: 'tag:yaml.org,2002:binary', resolve: (text: string) => Buffer.from(text, 'base64').toString() },
];

/** Outside a string, JSON has `}` before `{` only between two values of a stream. */
function withStreamSplit(text: string): string {
  if (!/^\s*\{/.test(text)) return text;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\}(?=\s*\{)/g, (match) => (match === '}' ? '}\n--- ' : match));
}

/** A template leaves keys with no value, which kubectl drops. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).filter(([, child]) => child !== null);
  return Object.fromEntries(entries.map(([key, child]) => [key, withoutNulls(child)]));
}

function* syntaxOf(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const token of lenientLexer().lex(text)) yield* parser.next(token);
  yield* parser.end();
}

function describe({ code, message, pos: [offset] }: YAMLError, text: string, lines: LineCounter): string {
  const { line } = lines.linePos(offset);
  const isTemplate = text.slice(lines.lineStarts[line - 1], lines.lineStarts[line]).includes('{{');
  if (isTemplate) return `line ${line} is a template. Give the output of helm template instead.`;
  return `line ${line}: ${code === 'NON_STRING_KEY' ? 'a key must be text' : message}`;
}

function parse(text: string): unknown[] {
  const lines = new LineCounter();
  const composer = new Composer({
    customTags: (core) => [...SCALARS, ...core],
    merge: true,
    stringKeys: true,
    uniqueKeys: false,
  });
  return Array.from(composer.compose(syntaxOf(text, lines)), (document) => {
    // kubectl needs no space before a comment.
    const problem = document.errors.find(({ message }) => !message.startsWith('Comments must be separated'));
    if (problem) throw new Error(describe(problem, text, lines));
    return withoutNulls(document.toJS({ maxAliasCount: MOST_ALIASES }));
  });
}

/** The documents of a file in YAML, JSON or a stream of JSON, without the empty ones. */
export function readAsKubectl(path: string): unknown[] {
  try {
    return parse(withStreamSplit(readText(path))).filter((document) => document !== null);
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}
