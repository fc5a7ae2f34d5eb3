import { HistoryReader, latestHistory } from '../../db/index.ts'
import { startRecorder } from '../support/berth.ts'
import type { Cluster } from './cluster.ts'
import * as make from './manifests.ts'
import { waitFor } from './wait.ts'

export function openHistory(dataDir: string, context: string): HistoryReader {
  const file = latestHistory(dataDir, context)
  if (!file) throw new Error(`${dataDir} holds no history of ${context}.`)
  return HistoryReader.open(file)
}

/** Waits until every pod is recorded as it is now, and a later event too. */
async function catchUp({ api, context, kubelet }: Cluster, dataDir: string): Promise<void> {
  const marker = await api.create(
    make.pod(`end-${Date.now()}`, { spec: { schedulerName: 'none' } })
  )
  await kubelet.reporter.podEvent(marker, 'Marked', 'The recording ends here')
  const { name, namespace, uid } = marker.metadata
  const history = openHistory(dataDir, context)
  await waitFor(
    'the recorder to catch up',
    () =>
      history.versionsOf(uid).length > 0 &&
      history.eventsAbout({ kind: 'Pod', namespace, name, uid }).length > 0
  ).finally(() => history.close())
}

/** The real `berth record`. Returns once the first lists are stored. */
export async function startRecording(cluster: Cluster, dataDir: string) {
  const recorder = await startRecorder({ kubeconfig: cluster.kubeconfigPath, dataDir })
  const stop = () => recorder.stop()
  return {
    stop,
    /** Stops only when all that has happened is stored. Leaves a marker pod in the cluster. */
    finish: () => catchUp(cluster, dataDir).finally(stop)
  }
}
