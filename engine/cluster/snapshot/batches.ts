// The nodes in batches, each of which stays the same object until one of its nodes changes.
import { quickHash } from '../values/hash.ts'
import type { NodeInfo, Snapshot } from './snapshot.ts'

export type Batch = readonly NodeInfo[]

/** A prime, so that names which differ only in a number are cut evenly. */
const MEAN_SIZE = 37

const latest = new WeakMap<Snapshot, { revision: number; batches: readonly Batch[] }>()

/** By its name and not its place, so that a new node moves no other into the next batch. */
const endsBatch = ({ name }: NodeInfo): boolean => quickHash(name) % MEAN_SIZE === 0

function cut(nodes: Batch): Batch[] {
  const batches: NodeInfo[][] = [[]]
  for (const node of nodes) {
    batches.at(-1)?.push(node)
    if (endsBatch(node)) batches.push([])
  }
  return batches.filter(({ length }) => length > 0)
}

/** In order of name. */
export function batchesOf(snapshot: Snapshot): readonly Batch[] {
  const { revision } = snapshot
  const last = latest.get(snapshot)
  if (last?.revision === revision) return last.batches
  const byFirst = new Map(last?.batches.map((batch) => [batch[0], batch]))
  const batches = cut(snapshot.nodeInfos()).map((batch) => {
    const known = byFirst.get(batch[0])
    return known?.length === batch.length && known.every((node, i) => node === batch[i])
      ? known
      : batch
  })
  latest.set(snapshot, { revision, batches })
  return batches
}
