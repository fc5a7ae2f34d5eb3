import { scratchFolder, type Cluster, type ClusterOptions } from '../lab/index.ts'
import { openHistory } from '../lab/recording.ts'
import { judge, type Verdict } from './judge.ts'
import { CONTEXT, recordCluster } from './record.ts'

export interface Run {
  readonly placements: Verdict[]
  readonly failures: Verdict[]
  /** Placements in the scheduler's log that history does not hold. */
  readonly missing: string[]
}

/** Records, stops the cluster, and judges what is left. */
export async function runAndJudge(
  options: ClusterOptions & { nodes: number },
  act: (cluster: Cluster) => Promise<unknown>
): Promise<Run> {
  const dataDir = scratchFolder()
  const log = await recordCluster(options, dataDir.path, act)
  const history = openHistory(dataDir.path, CONTEXT)
  try {
    const verdicts = judge(history, log)
    const placements = verdicts.filter(({ outcome }) => outcome.kind === 'placed')
    const failures = verdicts.filter(({ outcome }) => outcome.kind === 'failed')
    const replayed = new Set(placements.map(({ pod }) => pod))
    return { placements, failures, missing: [...log.keys()].filter((pod) => !replayed.has(pod)) }
  } finally {
    history.close()
    dataDir.remove()
  }
}
