// Runs the built command against a run's cluster, as an operator would.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { kubeconfig } from './kubernetes/control-plane.ts';
import type { ClusterAccess } from './run.ts';

const COMMAND = join(import.meta.dirname, '../dist/cli.js');

/** What a command came to. */
export interface Ran {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** How to run it. `files` go in its folder, `user` takes the place of the kubeconfig's, and `node` are Node's own options. */
export interface Operation {
  readonly files?: Readonly<Record<string, string>>;
  readonly user?: object;
  readonly node?: readonly string[];
}

/** The text of a kubeconfig for a run's cluster. */
export function kubeconfigFor({ url, certificate, token }: ClusterAccess, user: object = { token }): string {
  return kubeconfig({ server: url, 'certificate-authority-data': Buffer.from(certificate).toString('base64') }, user);
}

/** Runs `eks-node-lifecycle` in a new folder. It sees nothing of the user's. */
export async function operate(args: readonly string[], cluster: ClusterAccess, how: Operation = {}): Promise<Ran> {
  const cwd = mkdtempSync(join(tmpdir(), 'lifecycle-operator-'));
  const files = { kubeconfig: kubeconfigFor(cluster, how.user), ...how.files };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text, { mode: 0o600 });
  const options = { cwd, env: { HOME: cwd, KUBECONFIG: join(cwd, 'kubeconfig') }, maxBuffer: 2 ** 28 };
  return new Promise<Ran>((resolve) => {
    execFile(process.execPath, [...(how.node ?? []), COMMAND, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error ? Number(error.code) : 0, stdout, stderr }),
    );
  }).finally(() => rmSync(cwd, { recursive: true }));
}
