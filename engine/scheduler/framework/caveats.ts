// What Berth cannot be sure of in a decision, from the pod and from what is known of the cluster.
import { gangOf } from '../../cluster/facts/queues.ts'
import type { Cycle } from '../contract/plugin.ts'
import type { Affects } from '../contract/reads.ts'
import { effectOf } from './inputs.ts'
import {
  DEFAULT_SCHEDULER,
  givenConfigOf,
  lacksDefaultProfile,
  profileFor
} from '../profiles/index.ts'
import { profileDoubt } from '../profiles/doubt.ts'
import { podRequests } from '../../cluster/resources/index.ts'
import { NEWEST_READ_RELEASE, TESTED_RELEASES, type Rules } from '../../cluster/versions/index.ts'
import type { Caveat } from '../contract/decision.ts'

function versionText({ support, release }: Rules): string | undefined {
  if (support === 'unknown') {
    return `The cluster's Kubernetes version is not known, so Berth applies the rules of ${release}.`
  }
  if (support === 'newer') {
    return `Kubernetes ${release} is newer than ${NEWEST_READ_RELEASE}, the newest release whose scheduler Berth is checked against.`
  }
  if (support === 'older') {
    return `Kubernetes ${release} is older than ${TESTED_RELEASES[0]}, the oldest release that Berth supports.`
  }
  return undefined
}

function blindspotCaveats({ snapshot, pod, profile }: Cycle): Caveat[] {
  return snapshot.info.blindspots.flatMap((blindspot) => {
    const affects = effectOf(blindspot, { pod, profile, cluster: snapshot })
    const text = `Berth does not have every ${blindspot.kind}: ${blindspot.reason}`
    return affects ? [{ kind: 'blindspot', affects, text }] : []
  })
}

function extenderCaveats({ snapshot, pod, rules }: Cycle): Caveat[] {
  const requests = podRequests(pod, rules)
  return (givenConfigOf(snapshot.info)?.extenders ?? [])
    .filter(({ resources }) => !resources[0] || resources.some((name) => requests[name]))
    .flatMap(({ filters, scores, preempts }) => {
      const caveat = (applies: boolean, affects: Affects, verb: string): Caveat[] => {
        const text = `An extender also ${verb} for this pod, and Berth cannot ask it.`
        return applies ? [{ kind: 'extender', affects, text }] : []
      }
      return [
        ...caveat(filters, 'verdicts', 'filters nodes'),
        ...caveat(scores, 'scores', 'scores nodes'),
        ...caveat(preempts, 'preemption', 'vets victims')
      ]
    })
}

/** The scheduler reuses a ranking only for pods whose scores do not depend on other nodes' pods. */
function batchingCaveats({ pod: { spec }, profile, rules }: Cycle): Caveat[] {
  if (!rules.batchesLikePods) return []
  const spreads = [...profile.filters, ...profile.scores.map(({ name }) => name)].includes(
    'PodTopologySpread'
  )
  const isBarred =
    (spreads && (profile.defaultConstraints?.length !== 0 || spec.topologySpreadConstraints)) ||
    (spec.affinity?.podAffinity ?? spec.affinity?.podAntiAffinity ?? spec.resourceClaims)
  const text = 'This release may give a pod the next node in the ranking of a like pod before it.'
  return isBarred ? [] : [{ kind: 'not-modelled', affects: 'scores', text }]
}

function profileCaveats({ snapshot, pod }: Cycle): Caveat[] {
  const text = profileDoubt(snapshot, pod.spec.schedulerName)
  return text ? [{ kind: 'profile', affects: 'scores', text }] : []
}

/** With the `doubts` that plugins raised. */
export function caveatsOf(cycle: Cycle, doubts: ReadonlyMap<string, Caveat>): Caveat[] {
  const { snapshot, pod, profile, rules } = cycle
  const when = (condition: unknown, kind: Caveat['kind'], text: string): Caveat[] =>
    condition ? [{ kind, affects: 'verdicts', text }] : []
  const version = versionText(rules)
  return [
    ...when(version, 'version', version ?? ''),
    ...blindspotCaveats(cycle),
    ...when(
      (pod.spec.schedulerName ?? DEFAULT_SCHEDULER) === DEFAULT_SCHEDULER &&
        lacksDefaultProfile(snapshot),
      'other-scheduler',
      `The scheduler configuration has no profile named ${DEFAULT_SCHEDULER}, so Berth takes it for a second scheduler's and applies the defaults to this pod.`
    ),
    ...when(
      !profileFor(snapshot, pod.spec),
      'other-scheduler',
      `The pod is for the scheduler "${pod.spec.schedulerName ?? DEFAULT_SCHEDULER}", whose rules Berth does not know. This is what kube-scheduler's default profile would say.`
    ),
    ...when(
      profile.unknownPlugins.length,
      'unknown-plugin',
      `The profile also runs ${profile.unknownPlugins.join(', ')}, which Berth cannot.`
    ),
    ...when(
      gangOf(pod) && (!pod.volcanoGroup || profileFor(snapshot, pod.spec)),
      'not-modelled',
      'It is a member of a pod group, and a gang is placed whole or not at all. The verdicts on nodes are for this pod alone.'
    ),
    ...batchingCaveats(cycle),
    ...extenderCaveats(cycle),
    ...profileCaveats(cycle),
    ...doubts.values()
  ]
}
