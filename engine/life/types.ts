import type { Between } from '../disruptions/record.ts'
import type { DisruptionRow } from '../disruptions/views.ts'
import type { Gap, Time } from '../model/index.ts'

export const STAGES = [
  'queue',
  'filter',
  'preemption',
  'score',
  'reserve',
  'bind',
  'kubelet'
] as const

export type Stage = (typeof STAGES)[number]

export type StepKind =
  | 'created'
  | 'gated'
  | 'ungated'
  | 'attempt'
  | 'nominated'
  | 'nomination-lost'
  | 'preempted-others'
  | 'bound'
  | 'pulling'
  | 'pulled'
  | 'waiting'
  | 'started'
  | 'ready'
  | 'restarted'
  | 'stopping'
  | 'ended'
  | 'removed'

/** Times are on Berth's clock. */
export interface LifeStep {
  readonly kind: StepKind
  readonly stage: Stage
  readonly time: Time
  /** Set when it happened unwatched, and only bounds are known. */
  readonly between: Between | null
  readonly title: string
  /** The cluster's own words, where it had any. */
  readonly detail: string | null
  /** Repeats with the same words. For attempts, a lower bound. */
  readonly count: number
  /** What changed since the attempt before. */
  readonly changes: readonly string[]
  readonly problem: boolean
}

export interface StageState {
  readonly stage: Stage
  /** `current`: the pod waits here. `stopped`: it ended here. */
  readonly state: 'passed' | 'current' | 'stopped' | 'skipped' | 'not-reached'
  readonly note: string
}

export interface PodLife {
  readonly pod: string
  readonly uid: string | null
  readonly node: string | null
  readonly steps: readonly LifeStep[]
  readonly stages: readonly StageState[]
  readonly disruptions: readonly DisruptionRow[]
  readonly gaps: readonly Gap[]
  readonly notes: readonly string[]
}
