// The app's stack, with its code in a bucket that a parameter names.
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import {
  App,
  CfnParameter,
  type FileAssetLocation,
  type FileAssetSource,
  Fn,
  type ISynthesisSession,
  StackSynthesizer,
  Stage,
} from 'aws-cdk-lib';
import { InputError } from '../../infra/config/input-error.ts';
import type { Config } from '../../infra/config/schema.ts';
import { NodeLifecycleStack } from '../../infra/stack.ts';
import { zipOf } from './zip.ts';

const BUCKET = 'CodeBucket';
const PREFIX = 'CodePrefix';

/** A stack that CloudFormation can deploy with no help from CDK. */
export interface PlainStack {
  readonly stackName: string;
  readonly template: string;
  /** By the key that the template expects, after its prefix. */
  readonly zips: ReadonlyMap<string, Uint8Array>;
  readonly warnings: readonly string[];
}

/** Zips each function's code, where CDK's own synthesizer would leave that to its CLI and its bootstrap stack. */
class ZipSynthesizer extends StackSynthesizer {
  readonly zips = new Map<string, Uint8Array>();

  addFileAsset({ fileName = '' }: FileAssetSource): FileAssetLocation {
    const zip = zipOf(resolve(Stage.of(this.boundStack)?.outdir ?? '', fileName));
    const name = `${createHash('sha256').update(zip).digest('hex').slice(0, 32)}.zip`;
    this.zips.set(name, zip);
    const [bucketName, objectKey] = [Fn.ref(BUCKET), `${Fn.ref(PREFIX)}${name}`];
    const { region, urlSuffix } = this.boundStack;
    const httpUrl = `https://s3.${region}.${urlSuffix}/${bucketName}/${objectKey}`;
    return { bucketName, objectKey, httpUrl, s3ObjectUrl: `s3://${bucketName}/${objectKey}` };
  }

  addDockerImageAsset(): never {
    throw new Error('An export cannot hold a container image');
  }

  synthesize(session: ISynthesisSession): void {
    this.synthesizeTemplate(session);
    this.emitArtifact(session);
  }
}

function synthesizeIn(outdir: string, config: Config): PlainStack {
  const app = new App({ outdir, autoSynth: false, analyticsReporting: false, treeMetadata: false });
  const synthesizer = new ZipSynthesizer();
  const stack = new NodeLifecycleStack(app, config, { synthesizer });
  new CfnParameter(stack, BUCKET, {
    description: "The name of the S3 bucket that holds the functions' zips. It must be in the stack's region",
    allowedPattern: '[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]',
    constraintDescription: "must be a bucket's name, and not its ARN or URL",
  });
  new CfnParameter(stack, PREFIX, {
    description: "What comes before each zip's name in its key, such as eks-node-lifecycle/",
    default: '',
  });

  const { templateFullPath, messages } = app.synth().getStackArtifact(stack.artifactId);
  // The CDK CLI would print these, and stop at an error.
  const said = (wanted: string): string[] =>
    messages.filter(({ level }) => level === wanted).map(({ entry }) => String(entry.data));
  if (said('error').length > 0) throw InputError.listing('the config', said('error'));
  const template = `${readFileSync(templateFullPath, 'utf8')}\n`;
  return { stackName: stack.stackName, template, zips: synthesizer.zips, warnings: said('warning') };
}

/** The stack that the app makes from a config, for any account, region and partition. */
export function plainStackFor(config: Config): PlainStack {
  const outdir = mkdtempSync(join(tmpdir(), 'eks-node-lifecycle-'));
  try {
    return synthesizeIn(outdir, config);
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}
