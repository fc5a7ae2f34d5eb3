import { linkTo } from '../explain/owners.ts'
import type { Pod, PodDisruptionBudget } from '../model/index.ts'
import { matchesSelector } from '../selectors/index.ts'
import type { Snapshot } from '../snapshot/snapshot.ts'
import type { Risk } from './types.ts'

/** Why the budget allows no eviction even with every pod healthy, if that is so. */
function whyNever(budget: PodDisruptionBudget, matching: () => number): string | null {
  const { minAvailable, maxUnavailable, expectedPods } = budget
  if (maxUnavailable !== undefined) {
    return Number.parseInt(String(maxUnavailable)) === 0
      ? `maxUnavailable is ${maxUnavailable}`
      : null
  }
  if (minAvailable === undefined) return null
  const pods = expectedPods || matching()
  // A percentage is rounded up, so 90% of 5 pods is all of them.
  const needed =
    typeof minAvailable === 'number'
      ? minAvailable
      : Math.ceil((Number.parseInt(minAvailable) * pods) / 100)
  return needed >= pods ? `minAvailable ${minAvailable} of ${pods} leaves none to spare` : null
}

/** Why the eviction API refuses this pod however long a drain waits, if it does. */
export function evictionRefusal(snapshot: Snapshot, pod: Pod): string | null {
  if (pod.phase === 'Pending') return null
  const [budget, second] = snapshot
    .inNamespace('PodDisruptionBudget', pod.namespace)
    .filter(({ selector }) => matchesSelector(selector, pod.labels))
  if (!budget) return null
  if (second) return `Budgets ${budget.name} and ${second.name} both cover it, which is an error.`
  const covered = (): Pod[] =>
    snapshot
      .inNamespace('Pod', pod.namespace)
      .filter(({ labels }) => matchesSelector(budget.selector, labels))
  const why = whyNever(budget, () => covered().length)
  return why && `Budget ${budget.name}: ${why}.`
}

function blockingIn(budgets: readonly PodDisruptionBudget[], sets: readonly Pod[][]): Risk[] {
  const covered = new Map(budgets.map((budget) => [budget, 0]))
  const overlaps = new Map<PodDisruptionBudget, string>()
  for (const pods of sets) {
    const covering = budgets.filter(({ selector }) =>
      matchesSelector(selector, pods[0]?.labels ?? {})
    )
    for (const budget of covering) {
      covered.set(budget, (covered.get(budget) ?? 0) + pods.length)
      const other = covering.find((each) => each !== budget)
      if (other) overlaps.set(budget, `it shares pods with ${other.name}, so evictions fail`)
    }
  }
  return [...covered].flatMap(([budget, pods]) => {
    const why = pods > 0 && (whyNever(budget, () => pods) ?? overlaps.get(budget))
    return why ? [{ subject: linkTo(budget), pods, detail: `No pod can be evicted: ${why}.` }] : []
  })
}

/** `sets` are the running pods, grouped so that each set shares its namespace and labels. */
export function blockingBudgets(snapshot: Snapshot, sets: readonly Pod[][]): Risk[] {
  const byNamespace = Map.groupBy(sets, ([pod]) => pod?.namespace)
  return snapshot
    .namespacesWith('PodDisruptionBudget')
    .flatMap((namespace) =>
      blockingIn(
        snapshot.inNamespace('PodDisruptionBudget', namespace),
        byNamespace.get(namespace) ?? []
      )
    )
}
