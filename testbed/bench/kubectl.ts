import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { programPath } from '../kubernetes/control-plane.ts';
import { kubeconfigFor } from '../operator.ts';
import type { ClusterAccess } from '../run.ts';

/** Runs `kubectl drain`, and resolves with its seconds from start to exit. It sees nothing of the user's but `home`. */
export async function kubectlDrain(
  node: string,
  cluster: ClusterAccess,
  home: string,
  signal?: AbortSignal,
  timeoutSeconds = 300,
): Promise<number> {
  const KUBECONFIG = join(home, 'kubeconfig.json');
  writeFileSync(KUBECONFIG, kubeconfigFor(cluster), { mode: 0o600 });
  const args = ['drain', node, '--ignore-daemonsets', '--delete-emptydir-data', `--timeout=${timeoutSeconds}s`];
  const startedAt = performance.now();
  await promisify(execFile)(programPath('kubectl'), args, { cwd: home, env: { HOME: home, KUBECONFIG }, signal });
  return (performance.now() - startedAt) / 1000;
}
