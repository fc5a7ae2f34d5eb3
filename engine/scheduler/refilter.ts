// Filters one pod again and again as the cluster changes, judging only nodes that have changed.
import { gatesOf } from '../cluster/facts/pods.ts'
import type { Pod } from '../cluster/kinds/index.ts'
import { batchesOf, type Batch } from '../cluster/snapshot/batches.ts'
import type { Snapshot } from '../cluster/snapshot/snapshot.ts'
import { sameValue } from '../cluster/values/same.ts'
import type { Filtered, NodeVerdict } from './contract/decision.ts'
import { caveatsOf } from './framework/caveats.ts'
import { withCycle } from './framework/cycle.ts'
import { prepareFilters } from './framework/filters.ts'
import { judge } from './framework/verdicts.ts'

export interface Refiltered<Digest> extends Pick<Filtered, 'gates' | 'rejection' | 'caveats'> {
  /** In order of the nodes' names. */
  readonly digests: readonly Digest[]
}

/** For pods of one scheduling key. It keeps a digest of each batch's verdicts, which is smaller. */
export class Refilter<Digest> {
  readonly #digest: (verdicts: readonly NodeVerdict[]) => Digest
  #basis: unknown
  #kept = new WeakMap<Batch, Digest>()

  constructor(digest: (verdicts: readonly NodeVerdict[]) => Digest) {
    this.#digest = digest
  }

  /** Undefined when a filter does not say what its verdicts rest on. */
  run(snapshot: Snapshot, pod: Pod): Refiltered<Digest> | undefined {
    return withCycle(snapshot, pod, (cycle, doubts) => {
      const filters = prepareFilters(cycle)
      const { rejection, narrowing } = filters
      const ofFilters = filters.basis()
      if (!ofFilters) return undefined
      const { profile, nominated } = cycle
      const basis = [ofFilters, profile, rejection, narrowing, pod.nominatedNodeName]
      if (!sameValue(basis, this.#basis)) this.#kept = new WeakMap()
      this.#basis = basis

      // Nominated pods are no part of a NodeInfo, so a batch that has some is never kept.
      const hasNominee = (batch: Batch): boolean =>
        nominated.size > 0 && batch.some(({ name }) => nominated.has(name))
      const digests = batchesOf(snapshot).map((batch) => {
        if (hasNominee(batch)) return this.#digest(judge(cycle, batch, filters))
        let digest = this.#kept.get(batch)
        if (!digest) this.#kept.set(batch, (digest = this.#digest(judge(cycle, batch, filters))))
        return digest
      })
      const caveats = caveatsOf(cycle, doubts).filter(({ affects }) => affects === 'verdicts')
      return { gates: gatesOf(pod), rejection, caveats, digests }
    })
  }
}
