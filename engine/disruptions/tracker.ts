import type { Change, ClusterObject, PodUsage, Time } from '../model/index.ts'
import type { Snapshot } from '../snapshot/snapshot.ts'
import type { Disruption, Sample } from './record.ts'

export interface Findings {
  /** To store, replacing any record of the same id. */
  readonly records: readonly Disruption[]
  /** Ids of records that later evidence disproved. */
  readonly retracted: readonly string[]
  readonly samples: readonly Sample[]
}

/** What earlier runs stored, so that a restart adds to records instead of overwriting them. */
export interface StoredDisruptions {
  readonly recent: readonly Disruption[]
  about(namespace: string, name: string): readonly Disruption[]
}

const NOTHING: Findings = { records: [], retracted: [], samples: [] }

export class DisruptionTracker {
  constructor(_stored?: StoredDisruptions) {}
  observe(_change: Change, _previous: ClusterObject | undefined, _snapshot: Snapshot): Findings {
    return NOTHING
  }
  noteUsage(_usage: readonly PodUsage[], _snapshot: Snapshot): Findings {
    return NOTHING
  }
  noteGap(_from: Time): void {}
}
