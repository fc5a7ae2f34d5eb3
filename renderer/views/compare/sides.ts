// The clusters and moments being compared, which the address keeps.
import type { Target } from '../../../electron/api/index.ts'
import { app } from '../../state/app.svelte.ts'
import { router } from '../../state/router.svelte.ts'
import { formatShortTime } from '../../state/time.ts'

export const MOST_SIDES = 8

/** With no moment of its own, a side follows the time control. */
export interface Side {
  readonly cluster: string
  readonly at?: number
}

function isSide(value: unknown): value is Side {
  const { cluster, at = 0 } = Object(value) as Partial<Side>
  return app.clusterById(cluster) !== undefined && !Number.isNaN(new Date(at).getTime())
}

function parse(text: string): Side[] {
  try {
    const written: unknown = JSON.parse(text)
    return Array.isArray(written) ? written.filter(isSide) : []
  } catch {
    return []
  }
}

/** By default every watched cluster, the selected one first. */
export function currentSides(): Side[] {
  const written = parse(router.params.sides ?? '[]')
  const watched = app.watched.map(({ id }) => id)
  const ids = watched.toSorted((a, b) => Number(b === app.clusterId) - Number(a === app.clusterId))
  return (written.length > 0 ? written : ids.map((cluster) => ({ cluster }))).slice(0, MOST_SIDES)
}

export function setSides(sides: readonly Side[]): void {
  router.set({ sides: JSON.stringify(sides) })
}

export function targetOf({ cluster, at }: Side): Target {
  return { cluster, at: at ?? router.at }
}

/** Distinct even for two sides that are the same. */
export function sideNames(sides: readonly Side[]): string[] {
  const names = sides.map(({ cluster, at }) => {
    const name = app.clusterById(cluster)?.name ?? cluster
    return at === undefined ? name : `${name} at ${formatShortTime(at)}`
  })
  return names.map((name, at) => (names.indexOf(name) === at ? name : `${name} (${at + 1})`))
}
