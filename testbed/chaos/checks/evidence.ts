import type {
  ActionRecord,
  ExecutionRecord,
  NodeRecord,
  PodRecord,
  Report,
  RequestRecord,
} from '../../report/report.ts';

/** A pod's row, as far as the checks read it. */
export type PodRow = Omit<PodRecord, 'namespace' | 'uid' | 'node' | 'owner'>;
/** An execution's row, as far as the checks read it. Its name holds its instance's id. */
export type ExecutionRow = Pick<ExecutionRecord, 'machine' | 'name' | 'status' | 'startedAt' | 'endedAt' | 'cause'>;

/** All that the checks read of a report. */
export interface Evidence extends Pick<Report, 'outages' | 'capacity' | 'targets' | 'problems'> {
  readonly actions: readonly ActionRecord[];
  readonly executions: readonly ExecutionRow[];
  readonly pods: readonly PodRow[];
  readonly nodes: readonly Pick<NodeRecord, 'name' | 'instance' | 'unschedulable' | 'annotations'>[];
  readonly requests: readonly Pick<RequestRecord, 'operation' | 'target'>[];
}
