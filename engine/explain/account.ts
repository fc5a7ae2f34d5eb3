import { podKey } from '../model/index.ts'
import { findRemedies } from '../remedies/index.ts'
import type { Remedy } from '../remedies/types.ts'
import { compareWithObserved } from './agreement.ts'
import { describeFailure } from './describe.ts'
import { gridOf } from './grid.ts'
import { hintsFor } from './hints.ts'
import { oncePerDecision } from './memo.ts'
import { handPlacement, isServed, notesOn } from './notes.ts'
import { autoscalerNotes } from './observed.ts'
import { workloadOf } from './owners.ts'
import { preemptingHeadline, preemptionNote } from './preemption.ts'
import { rankingOf, winnerOf } from './scores.ts'
import { foreignScheduler, standingBeforeQueue, standingOnNode, type Standing } from './standing.ts'
import type { Study } from './study.ts'
import { beyondReplay, summarizeDecision } from './summary.ts'
import type { Account, Note, Situation, Summary, Winner } from './types.ts'

function placedStanding(study: Study, node: string, winner: Winner | null): Standing {
  const byHand = handPlacement(study)
  if (byHand) {
    const headline = `Running on ${node}, where it was put without the scheduler.`
    return { situation: 'placed', basis: byHand, headline }
  }
  // A ranking made from a later state, or one that the pod did not follow, is not why it is there.
  if (!winner || winner.how === 'outscored' || study.replay?.fromLaterState) {
    return { situation: 'placed', basis: 'observed', headline: `Running on ${node}.` }
  }
  return { situation: 'placed', basis: 'computed', headline: `Placed on ${winner.text}` }
}

function waitingStanding(study: Study, summary: Summary, winner: Winner | null): Standing {
  const { decision, observed } = study
  const overruled = beyondReplay(decision, observed.message)
  if (overruled)
    return { situation: 'unschedulable', basis: 'observed', headline: overruled.headline }
  const basis = 'computed'
  const preempting = preemptingHeadline(decision)
  if (preempting) return { situation: 'preempting', basis, headline: preempting }
  if (!winner) return { situation: 'unschedulable', basis, headline: summary.headline }
  const now = observed.message ? ', although the scheduler last failed to place it' : ''
  const headline = `${summary.headline.slice(0, -1)}${now}; the replay picks ${winner.node}.`
  return { situation: 'fits', basis, headline }
}

function standingOf(study: Study, summary: Summary, winner: Winner | null): Standing {
  const { snapshot, pod, standing } = study.subject
  if (standing) return standing
  return pod.nodeName
    ? (standingOnNode(snapshot, pod, pod.nodeName, study.events) ??
        placedStanding(study, pod.nodeName, winner))
    : (standingBeforeQueue(snapshot, pod) ?? waitingStanding(study, summary, winner))
}

function remediesFor(study: Study, situation: Situation): Remedy[] {
  if (!['unschedulable', 'gated', 'other-scheduler'].includes(situation)) return []
  // Berth cannot replay a change through a scheduler that is not kube-scheduler.
  const scheduler = foreignScheduler(study.snapshot, study.pod)
  return scheduler !== undefined && isServed(study, scheduler) ? [] : findRemedies(study)
}

/** The filters' verdict, where the headline is about something that comes before them. */
function verdictNotes(situation: Situation, { headline }: Summary): Note[] {
  const lead = {
    gated: 'If it were tried now',
    'never-created': 'If it were created now',
    'other-scheduler': 'If the default scheduler had it',
    preempting: 'Without preemption'
  }[situation as string]
  return lead ? [{ basis: 'computed', tone: 'fact', text: `${lead}: ${headline}` }] : []
}

function victimsOf({ decision: { preemption } }: Study): Account['preemption'] {
  if (preemption?.outcome !== 'preempts') return null
  return { node: preemption.node, victims: preemption.victims.map(({ pod }) => pod) }
}

const sharedParts = oncePerDecision((study: Study) => ({
  summary: summarizeDecision(study.snapshot, study.decision),
  grid: gridOf(study),
  preemptionNote: preemptionNote(study.decision, study.misses, study.pod)
}))

export function accountOf(study: Study): Account {
  const { subject, decision, replay } = study
  const { pod } = subject
  const byHand = handPlacement(study) !== undefined
  const outcome =
    byHand && pod.nodeName ? ({ kind: 'preassigned', node: pod.nodeName } as const) : study.outcome
  const { summary, ...shared } = sharedParts(study)
  const winner = byHand ? null : winnerOf(decision, pod.nodeName)
  const standing = standingOf(study, summary, winner)
  return {
    pod: podKey(pod),
    uid: pod.uid,
    ...standing,
    plugin: summary.plugin,
    shortage: summary.shortage,
    workload: workloadOf(subject.snapshot, pod),
    decidedAt: replay?.decidedAt ?? null,
    certainty: replay?.certainty ?? null,
    message: decision.message,
    observed: study.observed,
    ...compareWithObserved(decision, outcome, replay?.certainty ?? 'present'),
    rejection: decision.rejection && describeFailure(decision.rejection),
    winner,
    preemption: victimsOf(study),
    remedies: remediesFor(study, standing.situation),
    autoscalers: autoscalerNotes(study.events),
    notes: [
      ...verdictNotes(standing.situation, summary),
      ...hintsFor(study, summary.plugin),
      ...notesOn(study, standing.situation)
    ],
    nodeCount: decision.nodes.length,
    feasibleCount: decision.feasibleCount,
    ...shared,
    ranking: rankingOf(decision, pod.nodeName ?? winner?.node)
  }
}
