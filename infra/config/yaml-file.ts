import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { type Document, isAlias, isMap, isScalar, parseAllDocuments, Scalar, visit } from 'yaml';
import { InputError } from './input-error.ts';

const LARGEST_FILE_BYTES = 1_000_000;

/** Reads no more than the limit, because a pipe does not tell its size. */
function readSmallFile(path: string): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(LARGEST_FILE_BYTES + 1);
    for (let length = 0; length < bytes.length; ) {
      const more = readSync(file, bytes, length, bytes.length - length, null);
      if (more === 0) return bytes.subarray(0, length);
      length += more;
    }
    throw new Error('it is larger than 1 MB. Check that it is the right file');
  } finally {
    closeSync(file);
  }
}

/** UTF-8, or what a byte order mark says: Windows PowerShell writes UTF-16 when output is sent to a file. */
function decode(bytes: Buffer): string {
  // YAML allows a lone CR as a line break, and the parser does not.
  return legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
}

/** A config holds no free text, so what comes with copying it from a page can go, and so can JSON's comments. */
function readConfigText(path: string): string {
  const text = decode(readSmallFile(path))
    .replace(/\p{Zs}/gu, ' ')
    .replace(/^```\w* *$/gm, '');
  // Such a file may still be YAML, where a library for JSON's comments would cut a URL that is not in double quotes.
  return /^\s*(\{|\/\/)/.test(text) ? text.replace(/(^|[ \t,])\/\/.*$/gm, '$1') : text;
}

/** The text of a file. */
export const readText = (path: string): string => decode(readFileSync(path));
const toValue = (document: Document): unknown => document.toJS();

/** The documents in a YAML or JSON file, without the empty ones. */
export function readYamlDocuments(path: string, { read = readText, convert = toValue } = {}): unknown[] {
  try {
    const documents = parseAllDocuments(read(path), { merge: true });
    const [problem] = documents.flatMap((document) => [...document.errors, ...document.warnings]);
    if (problem?.code === 'BAD_ALIAS') throw new Error(`${problem.message}A value that starts with * needs quotes.`);
    if (problem) throw problem;
    return documents.map(convert).filter((value) => value !== null);
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${error instanceof Error ? error.message : error}`);
  }
}

/** The one document in a YAML or JSON file. */
export function readYamlFile(path: string, { read = readText, convert = toValue } = {}): unknown {
  const documents = readYamlDocuments(path, { read, convert });
  if (documents.length === 1) return documents[0];
  const problem = documents.length === 0 ? 'it is empty' : `it holds ${documents.length} documents, and must hold one`;
  throw new InputError(`Cannot use ${path}: ${problem}.`);
}

/** A tag is text, so `1.30` and `007` keep the spelling that YAML's numbers would lose. */
function withTagsAsWritten(document: Document): unknown {
  const resolved = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
  const asWritten = (node: unknown): unknown => {
    const scalar = resolved(node);
    if (!isScalar(scalar) || !['number', 'boolean'].includes(typeof scalar.value)) return node;
    return Object.assign(new Scalar(scalar.source), { anchor: scalar === node ? scalar.anchor : undefined });
  };
  visit(document, {
    Pair(_index, { key, value }) {
      const tags = isScalar(key) && key.value === 'tags' ? resolved(value) : undefined;
      for (const tag of isMap(tags) ? tags.items : [])
        [tag.key, tag.value] = [asWritten(tag.key), asWritten(tag.value)];
    },
  });
  return document.toJS();
}

/** The contents of a config file. */
export function readConfigFile(path: string): unknown {
  return readYamlFile(path, { read: readConfigText, convert: withTagsAsWritten });
}
