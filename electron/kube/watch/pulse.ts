import type { Time } from '../../../engine/model/index.ts'
import type { ApiClient } from '../http/client.ts'
import type { Timing } from './timing.ts'

export interface PulseListener {
  silent(): void
  asleep(since: Time): void
}

const UNANSWERED_BEATS = 3

/**
 * Notices a connection that has died without closing, and a machine that has slept. It counts
 * beats rather than time, so that a busy thread does not take its own deafness for silence.
 */
export function watchPulse(
  client: ApiClient,
  timing: Timing,
  signal: AbortSignal,
  listener: PulseListener
): void {
  let beatAt = Date.now()
  let heardAt = client.heardAt
  let unanswered = 0
  const test = (): boolean => {
    if (client.ping()) return true
    if (Date.now() - heardAt < timing.probeInterval) return false
    client.json({ path: '/version', signal }).catch(() => undefined)
    return true
  }
  const timer = setInterval(() => {
    const previous = beatAt
    beatAt = Date.now()
    if (beatAt - previous > timing.sleepThreshold) return listener.asleep(previous)
    if (client.heardAt !== heardAt) unanswered = 0
    heardAt = client.heardAt
    if (unanswered >= UNANSWERED_BEATS) listener.silent()
    else if (unanswered > 0 || test()) unanswered++
  }, timing.pingInterval)
  signal.addEventListener('abort', () => clearInterval(timer), { once: true })
}
