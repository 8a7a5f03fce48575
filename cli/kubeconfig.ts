// Which cluster a kubeconfig means, and as whom, by kubectl's rules.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { InputError, parseInput } from '../infra/config/input-error.ts';
import { readYamlDocuments } from '../infra/config/yaml-file.ts';

/** The options `--kubeconfig` and `--context`. */
export interface KubeOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
}

const text = z.string().nullish();
const exec = z.looseObject({ command: z.string(), args: z.array(z.string()).nullish(), installHint: text });
const cluster = z.looseObject({ server: text, 'proxy-url': text, 'certificate-authority': text });
const user = z.looseObject({
  exec: exec.nullish(),
  tokenFile: text,
  'client-certificate': text,
  'client-key': text,
  'as-groups': z.array(z.string()).nullish(),
});
const context = z.looseObject({ cluster: text, user: text });
const name = z.coerce.string();
const kubeconfig = z.looseObject({
  'current-context': text,
  clusters: z.array(z.object({ name, cluster: cluster.nullish() })).nullish(),
  users: z.array(z.object({ name, user: user.nullish() })).nullish(),
  contexts: z.array(z.object({ name, context: context.nullish() })).nullish(),
});

/** One context, with the keys of the file. Its paths are absolute. */
export interface KubeContext {
  readonly name: string;
  /** The name of its entry under `clusters`. */
  readonly clusterEntry: string;
  readonly cluster: z.infer<typeof cluster> & { readonly server: string };
  readonly user: z.infer<typeof user>;
}

const GET_ONE = 'Run `aws eks update-kubeconfig --name CLUSTER`, or give --kubeconfig FILE.';

function pathsFrom(given: string | undefined): string[] {
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  const paths = given ? [given] : listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')];
  const present = paths.filter((path) => existsSync(path));
  if (present.length === 0) throw new InputError(`There is no kubeconfig at ${paths.join(' or ')}. ${GET_ONE}`);
  return present;
}

function parse(path: string): z.infer<typeof kubeconfig> {
  try {
    return parseInput(kubeconfig, readYamlDocuments(path)[0] ?? {}, path);
  } catch (error) {
    throw new InputError(`${(error as Error).message}\nThat is no kubeconfig that can be used. ${GET_ONE}`);
  }
}

/** A path in a kubeconfig is from that file's folder. */
function read(path: string): z.infer<typeof kubeconfig> {
  const file = parse(path);
  const from = (relative?: string | null): string | undefined =>
    (relative && resolve(dirname(path), relative)) || undefined;
  for (const { cluster: it } of file.clusters ?? [])
    if (it) it['certificate-authority'] = from(it['certificate-authority']);
  for (const { user: it } of file.users ?? []) {
    if (!it) continue;
    for (const key of ['tokenFile', 'client-certificate', 'client-key'] as const) it[key] = from(it[key]);
    if (it.exec && /[/\\]/.test(it.exec.command)) it.exec.command = resolve(dirname(path), it.exec.command);
  }
  return file;
}

/** The context to use. Of several files, the first to name something wins. */
export function readKubeContext(options: KubeOptions): KubeContext {
  const paths = pathsFrom(options.kubeconfig);
  const files = paths.map(read);
  const where = `The kubeconfig ${paths.join(', ')}`;
  const contexts = files.flatMap((file) => file.contexts ?? []);
  const wanted = options.context ?? files.map((file) => file['current-context']).find(Boolean);
  const found = contexts.find((it) => it.name === wanted);
  if (!found) {
    const fix =
      contexts.length > 0 ? `Give --context with one of: ${contexts.map((it) => it.name).join(', ')}` : GET_ONE;
    throw new InputError(`${where} has no ${wanted ? `context ${wanted}` : 'current context'}. ${fix}`);
  }
  const clusterEntry = found.context?.cluster ?? '';
  const { cluster } = files.flatMap((file) => file.clusters ?? []).find((it) => it.name === clusterEntry) ?? {};
  if (!cluster?.server) throw new InputError(`${where} has no server for the context ${found.name}. ${GET_ONE}`);
  const { user } = files.flatMap((file) => file.users ?? []).find((it) => it.name === found.context?.user) ?? {};
  return { name: found.name, clusterEntry, cluster: { ...cluster, server: cluster.server }, user: user ?? {} };
}

/** The token that a user's `tokenFile` holds now. */
export const tokenFromFile = ({ tokenFile }: KubeContext['user']): string | undefined =>
  tokenFile ? readFileSync(tokenFile, 'utf8').trim() : undefined;
