import { App } from 'aws-cdk-lib';
import type { Config } from '../../infra/config/schema.ts';
import { NodeLifecycleStack } from '../../infra/stack.ts';

/** A resource in a template. */
export interface Resource {
  readonly Type: string;
  readonly Properties?: unknown;
  readonly DependsOn?: string | string[];
}

/** What `cdk deploy` would send: a template, and a folder with its assets. */
export interface Assembly {
  readonly template: {
    readonly Description?: string;
    readonly Outputs?: Record<string, unknown>;
    readonly Parameters?: Record<string, { readonly Default?: string }>;
    readonly Resources: Record<string, Resource>;
  };
  /** CDK's assets, or the unpacked zips of an export, each at `<bucket>/<key>`. */
  readonly directory: string;
  /** Values for the template's parameters. */
  readonly parameters?: Readonly<Record<string, string>>;
  /** The full id of the commit that built it. The working tree's has none. */
  readonly commit?: string;
}

/** Synthesizes the app's stack into a folder. */
export function synthesize(config: Config, directory: string): Assembly {
  const { CDK_VALIDATION = 'true' } = process.env;
  // CDK's checks of the template take longer than a short scenario, and the template tests make them.
  process.env.CDK_VALIDATION = 'false';
  try {
    const app = new App({ outdir: directory, analyticsReporting: false });
    const stack = new NodeLifecycleStack(app, config);
    return { template: app.synth().getStackArtifact(stack.artifactId).template, directory };
  } finally {
    process.env.CDK_VALIDATION = CDK_VALIDATION;
  }
}
