import type { DisruptionFilter as StoredFilter } from '../../../db/index.ts'
import { NODE_STATE_SERIES, nodeSpans } from '../../../engine/disruptions/node-states.ts'
import { rankForEviction } from '../../../engine/disruptions/ranking.ts'
import { USAGE_SERIES } from '../../../engine/disruptions/recent-usage.ts'
import type { Disruption } from '../../../engine/disruptions/record.ts'
import { storyOf, usageSeries } from '../../../engine/disruptions/story.ts'
import { timelineOf } from '../../../engine/disruptions/timeline.ts'
import type { NodeSpan } from '../../../engine/disruptions/views.ts'
import { BerthError } from '../../../engine/errors.ts'
import { podKey, type Time } from '../../../engine/model/index.ts'
import { parseRelease } from '../../../engine/versions/index.ts'
import type { DisruptionFilter, disruptionQuestions } from '../../api/disruptions.ts'
import type { Handlers, QuestionContext } from '../context.ts'
import { gapsWithin, podLife, untilOf } from './life.ts'

const HOUR = 3_600_000
const MOST_NEIGHBOURS = 1000
const MOST_SPANS = 2000
/** Around an episode, a story shows this much of its node's past. */
const STORY_MARGIN = 600_000

function stored({ pod, text, causes, ...rest }: DisruptionFilter): StoredFilter {
  const [name, namespace = rest.namespace] = pod?.split('/').reverse() ?? []
  return {
    ...rest,
    namespace,
    name,
    text: text || undefined,
    causes: causes?.length ? causes : undefined
  }
}

function warnOfBlindness(context: QuestionContext, to: Time): void {
  const { history } = context
  const range = history.range()
  if (!range || range.from === range.to) {
    context.doubt(
      'With no recording, only disruptions whose pods or events still exist are known. Events expire after an hour.'
    )
  }
  const release = parseRelease(history.infoAt(to).version)
  if (release && release.minor < 26) {
    context.doubt(
      'Before Kubernetes 1.26 an eviction looks like a plain delete, unless a budget, an event or a drain gives it away.'
    )
  }
}

function search(
  context: QuestionContext,
  filter: DisruptionFilter,
  limit = Infinity
): { items: Disruption[]; truncated: boolean } {
  const to = filter.to ?? untilOf(context)
  const found = context.history.disruptions({ ...stored(filter), to, limit: limit + 1 })
  warnOfBlindness(context, to ?? context.now)
  return { items: found.slice(0, limit), truncated: found.length > limit }
}

/** A span may have begun long before the period, so every transition up to its end is read. */
function spansOn(
  { history }: QuestionContext,
  node: string | undefined,
  from: Time,
  to: Time
): NodeSpan[] {
  return nodeSpans(history.samples(NODE_STATE_SERIES, node, 0, to), from).slice(-MOST_SPANS)
}

function neighboursOf({ history }: QuestionContext, record: Disruption): Disruption[] {
  const { time, node, by, actor } = record
  const shared = by
    ? { by }
    : actor === 'descheduler' || !node
      ? { causes: [record.cause] }
      : { node }
  // In two halves, so that a long storm cannot crowd out the records nearest to this one.
  const earlier = history.disruptions({
    ...shared,
    from: time - 6 * HOUR,
    to: time,
    limit: MOST_NEIGHBOURS
  })
  const later = { ...shared, from: time, to: time + 6 * HOUR }
  const offset = Math.max(0, history.countDisruptions(later) - MOST_NEIGHBOURS)
  return earlier.concat(
    history.disruptions({ ...later, offset }).filter((each) => each.time > time)
  )
}

export const disruptionHandlers: Handlers<typeof disruptionQuestions> = {
  disruptions(context, { limit, ...filter }) {
    // A timeline draws its gaps; a list can only say that there are some.
    if (gapsWithin(context.history, filter.from ?? 0, filter.to ?? context.now).length > 0) {
      context.doubt(
        'Berth was not watching for part of this time, so some disruptions may be missing.'
      )
    }
    const range = context.history.range()
    if (range && range.from < range.to && (filter.from ?? range.from) < range.from) {
      context.doubt(
        `Full history begins at ${new Date(range.from).toISOString()}. Disruptions before that may be missing.`
      )
    }
    return search(context, filter, limit)
  },

  timeline(context, { span, limit, ...filter }) {
    const to = filter.to ?? context.now
    const from = filter.from ?? to - span
    const { items, truncated } = search(context, { ...filter, from }, limit)
    return {
      from,
      to,
      ...timelineOf(items),
      truncated,
      spans: spansOn(context, filter.node, from, to),
      gaps: context.history.gaps(from, to),
      stateSince: context.history.range()?.from ?? null
    }
  },

  story(context, { id }) {
    const { history } = context
    const record = history.disruption(id)
    if (!record) throw new BerthError('not-found', 'This disruption is not in the history.')
    const story = storyOf(record, neighboursOf(context, record))
    const [from, to] = [story.episode.from - STORY_MARGIN, story.episode.to + STORY_MARGIN]
    const { node, pressure, between, time } = record
    const samples = node && pressure ? history.samples(USAGE_SERIES, node, from, to) : []
    const range = history.range()
    const justBefore = Math.floor(between?.from ?? time) - 1
    return {
      ...story,
      spans: node ? spansOn(context, node, from, to) : [],
      usage: usageSeries(samples, record.pod),
      gaps: history.gaps(from, to),
      showAt: range && justBefore >= range.from ? justBefore : null
    }
  },

  podLife,

  evictionRanking({ snapshot, usage }, { node, resource }) {
    if (!snapshot.get('Node', node)) {
      throw new BerthError('not-found', `There is no node ${node} at this moment.`)
    }
    return rankForEviction(snapshot.podsOn(node), resource, (pod) =>
      resource === 'memory' ? usage?.get(podKey(pod))?.memoryBytes : undefined
    )
  }
}
