// Clusters on which Berth cannot confirm every placement, and has to say so.
import * as make from '../lab/manifests.ts'
import { waitFor, type Cluster } from '../lab/index.ts'

export const MOST_ALLOCATED = {
  profiles: [
    {
      schedulerName: 'default-scheduler',
      pluginConfig: [
        { name: 'NodeResourcesFit', args: { scoringStrategy: { type: 'MostAllocated' } } }
      ]
    }
  ]
}

/** Bare pods of several sizes, which no default spreading evens out. */
export async function placeAssortedPods({ api }: Cluster, count: number): Promise<void> {
  const sizeOf = (index: number) => ({
    cpu: `${500 + (index % 7) * 300}m`,
    memory: `${1 + (index % 5)}Gi`
  })
  await api.createAll(
    Array.from({ length: count }, (_, index) => make.pod(`pod-${index}`, sizeOf(index)))
  )
  await waitFor('every pod to be placed', async () => {
    return (await api.list('Pod', { fieldSelector: 'spec.nodeName=' })).length === 0
  })
}
