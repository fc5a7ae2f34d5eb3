// The nodes in batches, each of which stays the same object until one of its nodes changes.
import { quickHash } from '../values/hash.ts'
import type { NodeInfo, Snapshot } from './snapshot.ts'

export type Batch = readonly NodeInfo[]

/** A prime, so that names which differ only in a number are cut evenly. */
const MEAN_SIZE = 37

const latest = new WeakMap<Snapshot, { revision: number; batches: readonly Batch[] }>()

/** By its name and not its place, so that a new node moves no other into the next batch. */
const endsBatch = ({ name }: NodeInfo): boolean => quickHash(name) % MEAN_SIZE === 0

function startsWith(nodes: Batch, at: number, batch: Batch): boolean {
  const isWhole = at + batch.length === nodes.length || batch.slice(-1).every(endsBatch)
  return isWhole && batch.every((node, i) => node === nodes[at + i])
}

function batchFrom(nodes: Batch, at: number): Batch {
  let end = at
  while (end < nodes.length && !endsBatch(nodes[end++] as NodeInfo));
  return nodes.slice(at, end)
}

/** In order of name. */
export function batchesOf(snapshot: Snapshot): readonly Batch[] {
  const { revision } = snapshot
  const last = latest.get(snapshot)
  if (last?.revision === revision) return last.batches
  const byFirst = new Map(last?.batches.map((batch) => [batch[0], batch]))
  const nodes = snapshot.nodeInfos()
  const batches: Batch[] = []
  for (let at = 0; at < nodes.length;) {
    // Trying the known batch first spares hashing every name after each change.
    const known = byFirst.get(nodes[at])
    const batch = known && startsWith(nodes, at, known) ? known : batchFrom(nodes, at)
    batches.push(batch)
    at += batch.length
  }
  latest.set(snapshot, { revision, batches })
  return batches
}
