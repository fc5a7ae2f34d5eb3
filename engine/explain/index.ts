// Turns the engine's decision about a pod into what an operator reads.
import type { Pod } from '../model/index.ts'
import type { Snapshot } from '../snapshot/snapshot.ts'
import { accountOf } from './account.ts'
import { funnelOf, nodeAnswer } from './grid.ts'
import { toMarkdown } from './markdown.ts'
import { oncePerDecision } from './memo.ts'
import { studyPod, type Study, type Subject } from './study.ts'
import type { Explanation, WhyItem } from './types.ts'

export { compareNode } from './compare-node.ts'
export { studyPod, type Study, type Subject } from './study.ts'
export type * from './types.ts'

export function explanationOf(study: Study): Explanation {
  const account = accountOf(study)
  return { ...account, funnel: funnelOf(study), markdown: toMarkdown(account) }
}

const everyNode = oncePerDecision(({ snapshot, decision }: Study) =>
  decision.nodes.map((verdict) => nodeAnswer(snapshot, verdict))
)

export function whyItemOf(study: Study, allNodes = true): WhyItem {
  return { ...accountOf(study), nodes: allNodes ? everyNode(study) : [] }
}

/** Explains a pod from one snapshot, with no history. */
export function explainPod(
  snapshot: Snapshot,
  pod: Pod,
  options: Omit<Subject, 'snapshot' | 'pod'> = {}
): Explanation {
  return explanationOf(studyPod({ snapshot, pod, ...options }))
}
