import type { Pod, Time } from '../model/index.ts'
import type { Snapshot } from '../snapshot/snapshot.ts'

/** What the API showed of a decision. */
export type Outcome =
  | { readonly kind: 'placed'; readonly node: string }
  | { readonly kind: 'failed'; readonly message: string; readonly nominatedNode?: string }
  /** Created with its `nodeName`, so no scheduler was asked. */
  | { readonly kind: 'preassigned'; readonly node: string }

export type Certainty =
  /** The evidence allows one state only. */
  | 'exact'
  /** The cluster changed during the decision, and nothing tells how much of that was seen. */
  | 'ambiguous'
  /** Decided before the oldest recorded moment. The state is the first recorded after it. */
  | 'before-recording'
  /** Decided while Berth was not watching. The state is the first recorded after it. */
  | 'in-gap'

/** One decision, with the state that it was made in. */
export interface Replay {
  /** Lent: valid only inside the callback. Holds `pod`, and the pods assumed before it. */
  readonly snapshot: Snapshot
  /** As the scheduler saw it, so with no node. */
  readonly pod: Pod
  readonly outcome: Outcome
  /** On Berth's clock. Null when the decision was not watched and the API does not date it. */
  readonly decidedAt: Time | null
  readonly certainty: Certainty
  /** True for `before-recording` and `in-gap`: a difference then proves nothing. */
  readonly fromLaterState: boolean
  /** Pods counted on their nodes although their bindings showed only after this outcome. */
  readonly assumed: readonly Pod[]
  /** Finished sentences on how the state was found. Empty when there is nothing to add. */
  readonly notes: readonly string[]
}
