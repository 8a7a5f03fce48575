import type { Cloud } from '../aws/cloud.ts';
import type { World } from '../world.ts';

/** A resource's Ref and attributes. Its physical id is `Id`, or else its Ref. A new one means that it was replaced. */
export type Attributes = Readonly<Record<string, string>>;

/** A resource that exists, with its resolved properties. */
export interface Deployed<Properties = unknown> {
  readonly id: string;
  readonly type: string;
  readonly properties: Properties;
  readonly attributes: Attributes;
  /** Logical ids. */
  readonly dependencies: readonly string[];
  /** The folder with its assets. */
  readonly directory: string;
  /** The release that it comes from, unless that is the working tree. */
  readonly commit?: string;
}

/** Where a resource is put. Unless its properties name it, its logical id serves as its name. */
export interface Site extends Pick<Deployed, 'id' | 'type' | 'directory' | 'commit'> {
  readonly world: World;
  readonly cloud: Cloud;
}

/** What CloudFormation does with one type of resource. */
export interface ResourceType<Properties = never> {
  /** It is updated whenever its assets come from another folder, even if they have the same hash. */
  readonly hasAssets?: boolean;
  /** Creates it or, given `old`, updates it. */
  put(properties: Properties, site: Site, old?: Deployed<Properties>): Attributes | Promise<Attributes>;
  remove?(deployed: Deployed<Properties>, site: Site): unknown;
}

/** A resource has failed as it would in AWS. Any other error but an AwsError is the testbed's own. */
export class ResourceFailure extends Error {
  override readonly name = 'ResourceFailure';
  /** What a custom resource's reply named, which a rollback then deletes. */
  readonly physicalId?: string;

  constructor(message: string, physicalId?: string) {
    super(message);
    this.physicalId = physicalId;
  }
}
