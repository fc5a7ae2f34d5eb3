import type { Pod } from '../model/index.ts'
import { schedulerNames } from '../profiles/index.ts'
import type { Snapshot } from '../snapshot/snapshot.ts'

/** Whether the pod is for kube-scheduler, in one of the profiles that Berth knows of. */
export function isOurs(snapshot: Snapshot, { spec }: Pod): boolean {
  return schedulerNames(snapshot.info).includes(spec.schedulerName ?? 'default-scheduler')
}
