// Which instance an argument means.
import { InputError } from '../../infra/config/input-error.ts';
import type { AccountOptions } from '../account/options.ts';
import { whereaboutsOf } from '../account/target.ts';
import { withCluster } from '../cluster.ts';
import { readKubeContext } from '../kubeconfig.ts';
import { MOST_SEARCHED, type StatusReader } from './reader.ts';

/** EKS may also name a Node after its instance, with a domain. */
const INSTANCE = /^(i-[0-9a-f]{1,17})(\.[a-z0-9.-]+)?$/;
const NODE_NAME = /^[a-z0-9][a-z0-9.-]{0,252}$/;

/** An instance's id, or the name of a Node whose instance is yet to be found. */
export type Wanted = { readonly instance?: string; readonly node?: string };

/** Reads the argument, which may be as `kubectl get nodes -o name` prints it. */
export function readWanted(given: string): Wanted {
  const name = given.trim().replace(/^nodes?\//, '');
  if (!NODE_NAME.test(name)) throw new InputError(`"${given}" is neither a Node's name nor an instance's id.`);
  const [, instance, domain] = INSTANCE.exec(name) ?? [];
  return { instance, node: instance && !domain ? undefined : name };
}

async function askCluster(name: string, cluster: string, options: AccountOptions): Promise<string | undefined> {
  const context = readKubeContext(options);
  const { cluster: its = cluster } = whereaboutsOf(context);
  if (its !== cluster) {
    throw new InputError(`The context ${context.name} is for the cluster ${its}, not ${cluster}. Give --context.`);
  }
  const node = await withCluster(context, ({ nodes }) => nodes.named(name));
  if (!node || node.instanceId) return node?.instanceId;
  throw new InputError(`The Node ${name} is no EC2 instance, so no Auto Scaling group holds it.`);
}

/** A Node's instance. The executions know that of a Node which has gone, or whose cluster does not answer. */
export async function instanceOfNode(
  name: string,
  cluster: string,
  reader: StatusReader,
  options: AccountOptions,
): Promise<string> {
  const asked = await askCluster(name, cluster, options).catch((error: unknown) => {
    if (error instanceof InputError) return error;
    throw error;
  });
  const instance = typeof asked === 'string' ? asked : await reader.instanceNamed(name);
  if (instance) return instance;
  if (asked instanceof Error) throw new InputError(`${asked.message}\nAn instance's id needs no kubeconfig.`);
  throw new InputError(
    `The cluster ${cluster} has no Node ${name}, and none of the latest ${MOST_SEARCHED} executions names it. ` +
      "`kubectl get nodes` lists the Nodes. For one that has gone, give its instance's id.",
  );
}
