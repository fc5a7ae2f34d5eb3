import { podKey } from '../model/index.ts'
import { findRemedies, gateRemedies, schedulerRemedies, type Problem } from '../remedies/index.ts'
import type { Remedy } from '../remedies/types.ts'
import { compareWithObserved } from './agreement.ts'
import { describeFailure } from './describe.ts'
import { gridOf } from './grid.ts'
import { hintsFor } from './hints.ts'
import { handPlacement, isServed, notesOn } from './notes.ts'
import { autoscalerNotes } from './observed.ts'
import { workloadOf } from './owners.ts'
import { preemptingHeadline, preemptionNote } from './preemption.ts'
import { rankingOf, winnerOf } from './scores.ts'
import { foreignScheduler, standingBeforeQueue, standingOnNode, type Standing } from './standing.ts'
import type { Study } from './study.ts'
import { summarizeDecision } from './summary.ts'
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

function waitingStanding({ decision }: Study, summary: Summary, winner: Winner | null): Standing {
  const basis = 'computed'
  const preempting = preemptingHeadline(decision)
  if (preempting) return { situation: 'preempting', basis, headline: preempting }
  if (!winner) return { situation: 'unschedulable', basis, headline: summary.headline }
  const best = decision.feasibleCount > 1 ? `, best on ${winner.node}` : `: ${winner.node}`
  const unchecked = decision.caveats.some(({ kind }) => kind === 'resource-claims')
    ? ', leaving aside its resource claims, which Berth cannot check'
    : ''
  const headline = `${summary.headline.slice(0, -1)}${best}${unchecked}.`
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

export function problemOf({ snapshot, pod, decision, subject }: Study): Problem {
  return { snapshot, pod, decision, kubectl: subject.kubectl }
}

function remediesFor(study: Study, situation: Situation): Remedy[] {
  const problem = problemOf(study)
  if (situation === 'unschedulable') return findRemedies(problem, study.misses)
  const scheduler = foreignScheduler(study.snapshot, study.pod)
  if (scheduler === undefined) return situation === 'gated' ? gateRemedies(problem) : []
  const isOrphan = situation === 'other-scheduler' && !isServed(study, scheduler)
  return isOrphan ? schedulerRemedies(problem, scheduler) : []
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

export function accountOf(study: Study): Account {
  const { subject, decision, replay } = study
  const { pod } = subject
  const byHand = handPlacement(study) !== undefined
  const outcome =
    byHand && pod.nodeName ? ({ kind: 'preassigned', node: pod.nodeName } as const) : study.outcome
  const summary = summarizeDecision(study.snapshot, decision)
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
    preemptionNote: preemptionNote(decision, study.misses, study.pod),
    remedies: remediesFor(study, standing.situation),
    autoscalers: autoscalerNotes(study.events),
    notes: [
      ...verdictNotes(standing.situation, summary),
      ...hintsFor(study, summary.plugin),
      ...notesOn(study, standing.situation)
    ],
    nodeCount: decision.nodes.length,
    feasibleCount: decision.feasibleCount,
    grid: gridOf(study),
    ranking: rankingOf(decision, pod.nodeName ?? winner?.node)
  }
}
