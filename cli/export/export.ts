import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '../../infra/config/schema.ts';
import { readConfigFile } from '../../infra/config/yaml-file.ts';
import { ownPackage, PACKAGE_FOLDER } from '../package.ts';
import { writeExport } from './folder.ts';
import { plainStackFor } from './template.ts';

/** Its files are copied as they are. They read the rest from JSON, so no text of a config is ever parsed as HCL. */
const MODULE = join(PACKAGE_FOLDER, 'cli', 'export', 'terraform');

/** What an export has written. */
export interface Exported {
  readonly stackName: string;
  /** From the export's folder. */
  readonly files: readonly string[];
  readonly warnings: readonly string[];
}

/** Writes the template, the zips and the Terraform module for a config file. */
export function exportToFolder(configFile: string, folder: string): Exported {
  const config = parseConfig(readConfigFile(configFile), configFile);
  const { stackName, template, zips, warnings } = plainStackFor(config);
  const contents = new Map<string, Uint8Array>([['template.json', Buffer.from(template)]]);
  for (const [name, zip] of zips) contents.set(`functions/${name}`, zip);
  for (const name of readdirSync(MODULE).filter((file) => file.endsWith('.tf'))) {
    contents.set(name, readFileSync(join(MODULE, name)));
  }
  const facts = { version: ownPackage().version, clusterName: config.clusterName, stackName };
  return { stackName, files: writeExport(folder, contents, facts), warnings };
}
