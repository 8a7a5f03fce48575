import type { KubernetesObject } from '@kubernetes/client-node';
import { CLUSTER_ADMINS, type Eks } from '../aws/eks.ts';
import type { World } from '../world.ts';
import { Admin } from './admin.ts';
import type { ApiServer } from './api-server.ts';
import { Attacher } from './attacher.ts';
import { Kubelets } from './kubelets.ts';
import { Mounts } from './mounts.ts';
import { Nodes } from './nodes.ts';
import { Objects } from './objects.ts';
import { OtherTool } from './other-tool.ts';
import { PodReaper } from './pod-reaper.ts';
import { Provisioner } from './provisioner.ts';
import { KubernetesProxy } from './proxy.ts';
import { Settler } from './settler.ts';
import { Timestamps } from './timestamps.ts';
import { ClusterView } from './view.ts';

/** The Kubernetes side of a run. */
export interface Cluster {
  readonly admin: Admin;
  readonly view: ClusterView;
  readonly proxy: KubernetesProxy;
  readonly objects: Objects;
  readonly otherTool: OtherTool;
  readonly nodes: Nodes;
  readonly kubelets: Kubelets;
  readonly settler: Settler;
}

/** Adds the simulated parts to a running API server, and makes it the cluster that EKS describes. */
export async function attachCluster(
  world: World,
  server: ApiServer,
  eks: Eks,
  resources: AsyncDisposableStack,
): Promise<Cluster> {
  const admin = resources.use(new Admin(server, world.activity));
  const view = new ClusterView();
  const settler = new Settler(admin, view);
  const timestamps = new Timestamps();
  view.pods.on('change', (pod) => timestamps.see(pod));
  view.nodes.on('change', (node) => timestamps.see(node));
  world.recorder.workloads.watch(view);
  new Provisioner(world, admin, view);
  const kubelets = new Kubelets(world, admin, view, new Mounts(world, admin, view));
  const nodes = new Nodes(world, admin, view, kubelets);
  new PodReaper(world, admin, view);
  new Attacher(world, admin, view);
  const objects = new Objects(admin, view, world.recorder);
  const onChange = (object?: KubernetesObject): void => {
    settler.disturb(object);
    world.activity.touch();
  };
  await view.start(admin, onChange);
  await settler.start();

  const apiGroup = 'rbac.authorization.k8s.io';
  await admin.call('POST', `/apis/${apiGroup}/v1/clusterrolebindings`, {
    metadata: { name: CLUSTER_ADMINS },
    roleRef: { apiGroup, kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ apiGroup, kind: 'Group', name: CLUSTER_ADMINS }],
  });
  const proxy = new KubernetesProxy({ world, server, eks, timestamps, onWrite: onChange });
  eks.endpoint = { url: await proxy.start(resources), certificate: server.certificate };
  return { admin, view, proxy, objects, otherTool: new OtherTool(admin, view), nodes, kubelets, settler };
}
