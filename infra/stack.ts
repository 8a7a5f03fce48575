import { createHash } from 'node:crypto';
import { Stack, type StackProps } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { propsFromConfig } from './config/imports.ts';
import type { Config } from './config/schema.ts';
import { NodeLifecycle } from './node-lifecycle.ts';

const MANY_GROUPS = 50;

/** A stack's name allows no underscore. The hash keeps the clusters a_b and a-b from sharing a stack. */
function stackNameFor(clusterName: string): string {
  const name = `eks-node-lifecycle-${clusterName.replaceAll('_', '-')}`;
  return clusterName.includes('_')
    ? `${name}-${createHash('sha256').update(clusterName).digest('hex').slice(0, 6)}`
    : name;
}

/** The app's one stack. It names no account or region, so it needs no look-up and deploys wherever the CLI points. */
export class NodeLifecycleStack extends Stack {
  constructor(scope: Construct, config: Config, props?: StackProps) {
    super(scope, stackNameFor(config.clusterName), {
      description: `Drains the nodes of EKS cluster ${config.clusterName} before Auto Scaling removes them`,
      // Indentation counts towards a template's 1 MB.
      suppressTemplateIndentation: (config.groups?.length ?? 0) > MANY_GROUPS,
      ...props,
    });
    new NodeLifecycle(this, 'Lifecycle', propsFromConfig(this, config));
  }
}
