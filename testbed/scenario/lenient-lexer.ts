import { Lexer } from 'yaml';

/** The private members of `yaml`'s lexer that are changed here. A test fails if a new version has other ones. */
interface Internals {
  indentNext: number;
  parseFlowCollection(): Generator<string, unknown>;
  parseQuotedScalar(): Generator<string, unknown>;
}

/**
 * A lexer that takes any indentation within brackets and quotes. The specification forbids that and `yaml` has no
 * option for it, but kubectl allows it, so charts are published with it.
 */
export function lenientLexer(): Lexer {
  const lexer = new Lexer();
  const internals = lexer as unknown as Internals;
  for (const name of ['parseFlowCollection', 'parseQuotedScalar'] as const) {
    const strict = internals[name].bind(lexer);
    internals[name] = function* () {
      const { indentNext } = internals;
      internals.indentNext = 0;
      const state = yield* strict();
      internals.indentNext = indentNext;
      return state;
    };
  }
  return lexer;
}
