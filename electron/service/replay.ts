import type { Pod } from '../../engine/model/index.ts'
import type { Replay } from '../../engine/replay/types.ts'
import type { QuestionContext } from './context.ts'

/**
 * Lends `use` the pod's last decision up to the context's moment. Undefined when no decision
 * about the pod is known. `context.snapshot` must not be used inside `use`.
 */
export function replayLastDecision<T>(
  context: QuestionContext,
  placed: Pod,
  use: (replay: Replay) => T
): T | undefined {
  if (!placed.nodeName) return undefined
  const outcome = { kind: 'placed', node: placed.nodeName } as const
  const pod = { ...placed, nodeName: undefined, phase: 'Pending' }
  const { snapshot } = context
  return snapshot.trial(() => {
    snapshot.put(pod)
    const doubt = { certainty: 'before-recording', fromLaterState: true } as const
    return use({ snapshot, pod, outcome, decidedAt: null, assumed: [], notes: [], ...doubt })
  })
}
