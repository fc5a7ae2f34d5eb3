import { byResourceOrder } from '../../../engine/capacity/grouping.ts'
import { resourceLabel } from '../../../engine/capacity/names.ts'
import { differencesBetween } from '../../../engine/compare/differences.ts'
import type { ClusterProfile } from '../../../engine/compare/profile.ts'
import { formatAmount } from '../../../engine/resources/index.ts'
import { requestedText } from './nodes.ts'
import { table } from './terminal.ts'

type Item = ClusterProfile & { readonly cluster: string }
type Cell = string | number | null
type Figure = readonly [label: string, read: (item: Item) => Cell]

function resourceFigures(items: readonly Item[]): Figure[] {
  const names = new Set(items.flatMap(({ allocatable }) => Object.keys(allocatable)))
  return [...names].sort(byResourceOrder).flatMap((name): Figure[] => [
    [`${resourceLabel(name)} requested`, (item) => requestedText(item, name)],
    [`${resourceLabel(name)} headroom`, ({ headroom }) => formatAmount(name, headroom[name] ?? 0)]
  ])
}

function waitText({ timeToSchedule: { p50, p95, p99 } }: Item): string {
  if (p50 === null) return 'unknown'
  return [p50, p95, p99].map((wait) => `${(wait ?? 0) / 1000}s`).join(' / ')
}

function disruptionText({ disruptions, watched }: Item): string {
  const known = disruptions.map(({ name, count }) => `${count} ${name}`).join(', ')
  return known || (watched < 60_000 ? 'none on record' : 'none')
}

export function printCompare(items: readonly Item[]): string {
  const figures: Figure[] = [
    ['Version', ({ version }) => version ?? 'unknown'],
    ['Nodes', ({ nodes }) => nodes],
    ...resourceFigures(items),
    ['Pending', ({ pending }) => pending],
    ...[...new Set(items.flatMap((item) => item.pendingByCause.map(({ cause }) => cause)))].map(
      (cause): Figure => [
        `  ${cause}`,
        (item) => item.pendingByCause.find((each) => each.cause === cause)?.pods ?? 0
      ]
    ),
    ['Time to schedule, p50/p95/p99', waitText],
    ['Disruptions, last day', disruptionText]
  ]
  const sideBySide = (title: string, rows: readonly (readonly Cell[])[]): string =>
    table(
      [title, ...items.map(({ cluster }) => cluster)].map((heading, at) => ({
        title: heading,
        cell: (row: readonly Cell[]) => row[at]
      })),
      rows
    )
  const differences = differencesBetween(items)
    .filter(({ topic }) => topic !== 'Version')
    .map(({ topic, name, values }) => [`${topic} ${name}`, ...values])
  return [
    sideBySide(
      'figure',
      figures.map(([label, read]) => [label, ...items.map(read)])
    ),
    differences.length > 0
      ? sideBySide('difference', differences)
      : 'Pools, taints and PriorityClasses are the same.'
  ].join('\n\n')
}
