import type { Time } from '../engine/cluster/kinds/index.ts'
import { Snapshot } from '../engine/cluster/snapshot/snapshot.ts'
import { aliveAt, differenceBetween, requireKept, withoutDeletions } from './log/alive.ts'
import { timeOf } from './tables/clock.ts'
import { known } from './log/unknown-kinds.ts'
import type { Versions } from './log/versions.ts'
import { infoAt } from './tables/infos.ts'
import { readState } from './tables/state.ts'

const ALWAYS_NEAR = 5000

interface Position {
  readonly snapshot: Snapshot
  readonly sequence: number
  /** Objects alive when it was built, which is what building it again would cost. */
  readonly size: number
}

/** One Snapshot that moves through history, at the cost of what differs between two moments. */
export class SnapshotCursor {
  readonly #versions: Versions
  readonly #read: (move: () => Snapshot) => Snapshot
  #position: Position | undefined

  constructor(versions: Versions, read: (move: () => Snapshot) => Snapshot) {
    this.#versions = versions
    this.#read = read
  }

  /**
   * The state after a change, valid until the next move. `time` picks the server version and
   * scheduler configuration, which may have changed since; it defaults to the change's own.
   */
  moveTo(sequence: number, time?: Time): Snapshot {
    return this.#read(() => this.#moveTo(sequence, time))
  }

  /** Lets go of the snapshot's memory. */
  clear(): void {
    this.#position = undefined
  }

  #moveTo(wanted: number, time: Time | undefined): Snapshot {
    const { sql } = this.#versions
    requireKept(sql, wanted)
    const { horizon, sequence: last, since } = readState(sql)
    const sequence = Math.min(wanted, last)
    const info = infoAt(sql, time ?? Math.max(timeOf(sql, sequence) ?? 0, since ?? 0))
    const isNear = (from: Position): boolean =>
      from.sequence >= horizon &&
      Math.abs(sequence - from.sequence) <= Math.max(ALWAYS_NEAR, from.size)
    let position = this.#position && isNear(this.#position) ? this.#position : undefined
    // A move that fails half-way must not leave its snapshot to the next.
    this.clear()
    if (position) {
      this.#step(position.snapshot, position.sequence, sequence)
    } else {
      const alive = aliveAt(sql, sequence)
      position = { snapshot: new Snapshot(info), sequence, size: alive.length }
      for (const { object } of known(this.#versions.many(alive))) position.snapshot.put(object)
    }
    if (position.snapshot.info !== info) position.snapshot.info = info
    this.#position = { ...position, sequence }
    return position.snapshot
  }

  #step(snapshot: Snapshot, from: number, to: number): void {
    const versions = this.#versions
    const { begun, ended } = differenceBetween(versions.sql, Math.min(from, to), Math.max(from, to))
    const wereTrue = withoutDeletions(versions.sql, ended)
    const [leaving, coming] = to > from ? [wereTrue, begun] : [begun, wereTrue]
    const arrivals = [...known(versions.many(coming))]
    const staying = new Set(arrivals.map(({ object }) => `${object.kind}/${object.uid}`))
    for (const { object } of known(versions.many(leaving))) {
      if (!staying.has(`${object.kind}/${object.uid}`)) snapshot.remove(object)
    }
    for (const { object } of arrivals) snapshot.put(object)
  }
}
