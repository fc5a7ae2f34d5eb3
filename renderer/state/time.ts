// Times in the zone that the user chose. Reactive: text made with these follows the setting.
import { app } from './app.svelte.ts'
import { wallTime } from './format.ts'

/** "2026-03-01 14:05:09", with " UTC" when it is. */
export function formatTime(time: number): string {
  return wallTime(time, app.utc).replace('T', ' ') + (app.utc ? ' UTC' : '')
}

/** "14:05:09". */
export function formatClock(time: number): string {
  return wallTime(time, app.utc).slice(11)
}

/** The clock alone for today, else with the date. */
export function formatShortTime(time: number): string {
  const [day, clock] = wallTime(time, app.utc).split('T')
  const today = wallTime(Date.now(), app.utc).slice(0, 10)
  return `${day === today ? '' : `${day} `}${clock}${app.utc ? ' UTC' : ''}`
}

/** The backend's sentences give times in ISO form, not knowing the user's zone. */
export function withShortTimes(text: string): string {
  return text.replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g, (iso) =>
    Number.isNaN(Date.parse(iso)) ? iso : formatShortTime(Date.parse(iso))
  )
}
