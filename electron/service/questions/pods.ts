import { BerthError } from '../../../engine/errors.ts'
import { compareNode, explanationOf, studyPod, whyItemOf } from '../../../engine/explain/index.ts'
import type { Study, Subject, WhyItem } from '../../../engine/explain/index.ts'
import { isWorkloadKind } from '../../../engine/explain/owners.ts'
import { createFailures, explainWorkload } from '../../../engine/explain/workload.ts'
import { parseMessage } from '../../../engine/messages/index.ts'
import { podKey } from '../../../engine/model/index.ts'
import type { podQuestions } from '../../api/pods.ts'
import type { Handlers, QuestionContext } from '../context.ts'
import { findPod } from '../pod-lookup.ts'
import { replayLastDecision } from '../replay.ts'

const MOST_CREATE_FAILURES = 10

/** A waiting pod is judged against the present; any other by replaying its last decision. */
function study<T>(context: QuestionContext, found: Subject, use: (study: Study) => T): T {
  const { pod, standing } = found
  const subject = { ...found, kubectl: context.kubectl, usage: context.usage }
  if (!pod.nodeName && standing?.situation !== 'ended') return use(studyPod(subject))
  const recorded = context.history.eventsAbout(pod, { to: context.now })
  const past = { ...subject, events: recorded.map(({ object }) => object) }
  return (
    replayLastDecision(context, pod, (replay) => use(studyPod(past, replay))) ?? use(studyPod(past))
  )
}

function whyAll(context: QuestionContext, namespace: string | undefined, allNodes: boolean) {
  const { snapshot } = context
  const uncreated = createFailures(snapshot, namespace)
  for (const { workload, message } of uncreated.slice(0, MOST_CREATE_FAILURES)) {
    context.warn(`${workload.kind} ${podKey(workload)} cannot create its pods: ${message}`)
  }
  return snapshot
    .unscheduledPods()
    .filter((pod) => namespace === undefined || pod.namespace === namespace)
    .sort((a, b) => (podKey(a) < podKey(b) ? -1 : 1))
    .map((pod): WhyItem => study(context, { snapshot, pod }, (each) => whyItemOf(each, allNodes)))
}

export const podHandlers: Handlers<typeof podQuestions> = {
  why: (context, { allNodes, ...wanted }) => ({
    items:
      wanted.name === undefined && wanted.uid === undefined
        ? whyAll(context, wanted.namespace, allNodes)
        : [study(context, findPod(context, wanted), (each) => whyItemOf(each, allNodes))]
  }),

  explanation: (context, wanted) => study(context, findPod(context, wanted), explanationOf),

  whyNotNode: (context, { node, ...wanted }) =>
    study(context, findPod(context, wanted), (each) => compareNode(each, node)),

  message: (_context, { text }) => parseMessage(text),

  workload: ({ snapshot }, { kind, namespace, name }) => {
    const workload = isWorkloadKind(kind) ? snapshot.get(kind, name, namespace) : undefined
    if (workload) return explainWorkload(snapshot, workload)
    throw new BerthError('not-found', `No ${kind} ${namespace}/${name} is known at this moment.`)
  }
}
