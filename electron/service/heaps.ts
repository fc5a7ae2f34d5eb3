// Left alone, V8 lets each worker's heap grow to four times what is alive in it, and seldom
// compacts it. That speeds a first sync or a burst, and otherwise makes memory creep.
import { setFlagsFromString } from 'node:v8'
import type { WatchedCluster } from './watched-cluster.ts'

const TIGHT = ['--heap-growing-percent=25', '--optimize-for-size']
const LOOSE = ['--heap-growing-percent=0', '--no-optimize-for-size']
const LOOK_EVERY = 2000
const BURST_CHANGES_A_SECOND = 2000

/** Saves memory while no cluster is busy. V8's flags hold for the whole process. */
export function keepHeapsTight(watched: ReadonlyMap<string, WatchedCluster>): void {
  const counted = new WeakMap<WatchedCluster, number>()
  const isBusy = (cluster: WatchedCluster): boolean => {
    const changes = cluster.figures?.changes ?? 0
    const rate = ((changes - (counted.get(cluster) ?? 0)) * 1000) / LOOK_EVERY
    counted.set(cluster, changes)
    return cluster.status.state === 'syncing' || rate > BURST_CHANGES_A_SECOND
  }
  let flags = LOOSE
  setInterval(() => {
    const wanted = [...watched.values()].map(isBusy).includes(true) ? LOOSE : TIGHT
    if (wanted !== flags) for (const flag of (flags = wanted)) setFlagsFromString(flag)
  }, LOOK_EVERY).unref()
}
