import type { Raw } from './api.ts'

export interface ClusterOptions {
  /** `1.34` or `1.34.3`. */
  version: string
  /** Its name in the kubeconfig: `lab-<version>` unless given. */
  context?: string
  /** These three run unless set to false. */
  scheduler?: boolean
  controllerManager?: boolean
  kubelet?: boolean
  /**
   * Runs the node-lifecycle controller, which taints by condition, notices silent nodes and, before
   * 1.29, evicts for NoExecute taints. The stand-in kubelet then renews the nodes' Leases.
   */
  nodeLifecycle?: boolean
  /** Fields of a KubeSchedulerConfiguration, such as `profiles`. */
  schedulerConfig?: Raw
  /** At 10 the scheduler logs every score. */
  schedulerVerbosity?: number
  /** More users, with no rights until RBAC gives some. Their tokens are in `cluster.tokens`. */
  users?: readonly { name: string; groups?: readonly string[] }[]
  /** Logs every request, for `cluster.auditLog()`. */
  audit?: boolean
  /** Keeps etcd's data here, where a later cluster can start from it. */
  etcdFolder?: string
  /** The API server's port, to put a new cluster at the address of a stopped one. */
  port?: number
  /** Added after the lab's own flags, so they win. */
  flags?: Partial<Record<'etcd' | 'apiServer' | 'scheduler' | 'controllerManager', string[]>>
}

export function minorOf(version: string): number {
  return Number(version.split('.')[1])
}
