// A function's code: its bundle, with the stack's settings file for those that read one.
import { createHash } from 'node:crypto';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type CfnResource, Lazy, Stage } from 'aws-cdk-lib';
import { Code, type CodeConfig } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { SETTINGS_FILE, type SettingsFile } from '../functions/contract.ts';
import { atSynth } from './tree.ts';

/** Right both from infra/ and from the bundle in dist/. */
const BUNDLES = join(import.meta.dirname, '..', 'dist', 'functions');

function folderOf(bundle: string, settings: SettingsFile, scope: Construct): string {
  if (Object.keys(settings).length === 0) return join(BUNDLES, bundle);
  const text = JSON.stringify(settings);
  // CDK would take what follows a dot for an extension, and add it to the asset's name.
  const name = `eks-node-lifecycle-${bundle}-${createHash('sha256').update(text).digest('hex').slice(0, 16)}`;
  const folder = join(Stage.of(scope)?.assetOutdir ?? '', name);
  cpSync(join(BUNDLES, bundle), folder, { recursive: true, filter: (path) => !path.endsWith(SETTINGS_FILE) });
  writeFileSync(join(folder, SETTINGS_FILE), text);
  return folder;
}

/** Groups are added after the function is made, so the asset can be made only at synth. */
class CodeWithSettings extends Code {
  readonly #folder: (scope: Construct) => string;
  #resource?: CfnResource;

  constructor(folder: (scope: Construct) => string) {
    super();
    this.#folder = folder;
  }

  bind(scope: Construct): CodeConfig {
    let location: CodeConfig['s3Location'];
    atSynth(scope, () => {
      const asset = Code.fromAsset(this.#folder(scope));
      location = asset.bind(scope).s3Location;
      if (this.#resource) asset.bindToResource(this.#resource);
    });
    const bucketName = Lazy.uncachedString({ produce: () => location?.bucketName });
    return { s3Location: { bucketName, objectKey: Lazy.uncachedString({ produce: () => location?.objectKey }) } };
  }

  override bindToResource(resource: CfnResource): void {
    this.#resource = resource;
  }
}

/** The code of a file in functions/handlers/. `settings` is called at synth. */
export function codeOf(bundle: string, settings?: () => SettingsFile): Code {
  if (!settings) return Code.fromAsset(join(BUNDLES, bundle));
  return new CodeWithSettings((scope) => folderOf(bundle, settings(), scope));
}
