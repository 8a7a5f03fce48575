import { arn } from './account.ts';
import { accessKeyIn, tokenFault } from './eks-token.ts';
import type { Iam, Session } from './iam.ts';
import { AwsError, type Service } from './service.ts';

/** The group that stands for AmazonEKSClusterAdminPolicy. */
export const CLUSTER_ADMINS = 'testbed:cluster-admins';

/** The properties of an AWS::EKS::AccessEntry. */
export interface AccessEntry {
  readonly ClusterName: string;
  readonly PrincipalArn: string;
  readonly KubernetesGroups?: string[];
  readonly AccessPolicies?: { readonly PolicyArn: string; readonly AccessScope: { readonly Type: string } }[];
}

/** The one cluster of a run: its description, and who may enter it. */
export class Eks {
  endpoint?: { readonly url: string; readonly certificate: string };
  readonly #name: string;
  readonly #iam: Iam;
  /** Kubernetes groups, by role. */
  readonly #entries = new Map<string, string[]>();

  constructor(name: string, iam: Iam) {
    this.#name = name;
    this.#iam = iam;
  }

  readonly api: Service = {
    DescribeCluster: {
      subject: ({ name }) => ({ resource: arn('eks', `cluster/${name}`) }),
      target: ({ name }) => String(name),
      run: ({ name }) => {
        if (name !== this.#name || !this.endpoint) {
          throw new AwsError(404, 'ResourceNotFoundException', `No cluster found for name: ${name}.`);
        }
        const certificateAuthority = { data: Buffer.from(this.endpoint.certificate).toString('base64') };
        const identity = { name, arn: arn('eks', `cluster/${name}`), status: 'ACTIVE' };
        return { cluster: { ...identity, endpoint: this.endpoint.url, certificateAuthority } };
      },
    },
  };

  createAccessEntry({ ClusterName, PrincipalArn, KubernetesGroups = [], AccessPolicies = [] }: AccessEntry): void {
    if (ClusterName !== this.#name) throw new Error(`No cluster found for name: ${ClusterName}.`);
    if (this.#entries.has(PrincipalArn)) throw new Error(`${PrincipalArn} has an access entry already`);
    const granted = AccessPolicies.map(({ PolicyArn, AccessScope }) => {
      if (PolicyArn.endsWith('/AmazonEKSClusterAdminPolicy') && AccessScope.Type === 'cluster') return CLUSTER_ADMINS;
      throw new Error(`The testbed does not know the access policy ${PolicyArn} with the scope ${AccessScope.Type}`);
    });
    this.#entries.set(PrincipalArn, [...KubernetesGroups, ...granted]);
  }

  /** Whose a token says it is, valid or not. */
  claimedBy(token: string): Session | undefined {
    return this.#iam.session(accessKeyIn(token));
  }

  /** The Kubernetes user that a token proves, or why it proves none. */
  authenticate(token: string): { username: string; groups: string[] } | { error: string } {
    const session = this.claimedBy(token);
    const error = tokenFault(token, this.#name, session);
    const groups = session && this.#entries.get(session.roleArn);
    if (error || !groups) return { error: error ?? 'its role has no access entry' };
    return { username: session.roleArn, groups };
  }
}
