import { join } from 'node:path'
import { startCluster, type Cluster, type ClusterOptions } from '../lab/index.ts'
import { startRecording } from '../lab/recording.ts'
import { ORACLE_FLAGS, readPlacements, type LoggedPlacement } from './oracle.ts'
import { createNodes } from './workload.ts'

export const CONTEXT = 'churn'

/** Records what `act` does on a new cluster, stops that cluster, and returns the scheduler's log. */
export async function recordCluster(
  { nodes, ...options }: ClusterOptions & { nodes: number },
  dataDir: string,
  act: (cluster: Cluster) => Promise<unknown>
): Promise<Map<string, LoggedPlacement>> {
  const flags = { scheduler: ORACLE_FLAGS }
  await using cluster = await startCluster({
    ...options,
    context: CONTEXT,
    flags,
    scheduler: false
  })
  const logFile = join(cluster.folder, 'scheduler.log')
  cluster.scheduler.logFile = logFile
  await createNodes(cluster.api, nodes)
  const [recording] = await Promise.all([
    startRecording(cluster, dataDir),
    cluster.scheduler.start()
  ])
  try {
    await act(cluster)
    await cluster.scheduler.stop()
  } finally {
    await recording.finish()
  }
  return await readPlacements(logFile)
}
