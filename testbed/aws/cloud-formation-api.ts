// What an operator reads of CloudFormation. `testbed/stack/` does the deploying.
import { arn } from './account.ts';
import { invalid, type Parameters, page, type Service } from './service.ts';

/** AWS ends a page at 1 MB. These are short, so that a caller which does not page is found out. */
const PER_PAGE = 20;

/** A stack whose deployment is complete. */
export interface StackRecord {
  readonly id: string;
  readonly description?: string;
  /** The keys of its outputs. Their values are not worked out. */
  readonly outputs: readonly string[];
  readonly resources: readonly { readonly id: string; readonly type: string; readonly physicalId?: string }[];
}

/** The CloudFormation API, over stacks by name. */
export function cloudFormationApi(stacks: ReadonlyMap<string, StackRecord>): Service {
  const find = (wanted: unknown) => [...stacks].find(([name, { id }]) => wanted === name || wanted === id);
  const resourceOf = (name: unknown): string => find(name)?.[1].id ?? arn('cloudformation', `stack/${name ?? '*'}/*`);

  function named({ StackName }: Parameters): [string, StackRecord] {
    const found = find(StackName);
    if (!found) throw invalid(`Stack with id ${StackName} does not exist`);
    return found;
  }

  return {
    DescribeStacks: {
      subject({ StackName }) {
        const resource = resourceOf(StackName);
        return StackName ? { resource } : [{ resource }, { resource, right: 'cloudformation:ListStacks' }];
      },
      run(parameters) {
        const all = parameters.StackName ? [named(parameters)] : [...stacks];
        const [items, NextToken] = page(all, parameters.NextToken, undefined, PER_PAGE);
        const Stacks = items.map(([StackName, { id: StackId, description: Description, outputs }]) => ({
          ...{ StackName, StackId, Description, StackStatus: 'CREATE_COMPLETE' },
          Outputs: outputs.map((OutputKey) => ({ OutputKey })),
        }));
        return { Stacks, NextToken };
      },
    },
    ListStackResources: {
      subject: ({ StackName }) => ({ resource: resourceOf(StackName) }),
      target: ({ StackName }) => find(StackName)?.[0],
      run(parameters) {
        const [items, NextToken] = page(named(parameters)[1].resources, parameters.NextToken, undefined, PER_PAGE);
        const StackResourceSummaries = items.map(({ id, type, physicalId }) => ({
          ...{ LogicalResourceId: id, PhysicalResourceId: physicalId },
          ...{ ResourceType: type, ResourceStatus: 'CREATE_COMPLETE' },
        }));
        return { StackResourceSummaries, NextToken };
      },
    },
  };
}
