// How the engine's work grows on shapes that are hard for it. Each row is against a tenth the size.
import { findRisks } from '../../engine/answers/risks/index.ts'
import { schedule } from '../../engine/scheduler/index.ts'
import { disruptionBudget } from '../lab/manifests.ts'
import { model, node, pod, snapshotOf } from '../support/builders.ts'
import { medianOf, report, timed } from './measure.ts'
import { times } from './objects.ts'

/** The small preemption takes 15 to 50 ms, too uneven for a median of fewer. */
const RUNS = 9

const nodesOf = (count) =>
  times(count, (i) =>
    node(`node-${i}`, { cpu: 16, labels: { 'topology.kubernetes.io/zone': `zone-${i % 3}` } })
  )

/** Ten groups a node, each of two replicas that keep apart. */
function antiAffinityGroups(nodes) {
  const group = (i) => {
    const labels = { app: `app-${i}` }
    const apart = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: labels } }
    const affinity = {
      podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] }
    }
    const owner = { group: 'apps', kind: 'ReplicaSet', name: labels.app, uid: labels.app }
    return times(2, (replica) =>
      pod(`app-${i}-${replica}`, {
        ...{ nodeName: `node-${(i + replica) % nodes}`, cpu: '100m', memory: '64Mi' },
        ...{ labels, affinity, with: { owner } }
      })
    )
  }
  return snapshotOf([...nodesOf(nodes), ...times(10 * nodes, group)])
}

/** Full nodes, with five budgets for every two of them, all in one namespace. */
function budgetedPods(nodes) {
  const budgets = nodes * 2.5
  const labelsOf = (i) => ({ app: `app-${i % budgets}` })
  return snapshotOf([
    ...nodesOf(nodes),
    ...times(budgets, (i) => model(disruptionBudget(`app-${i}`, labelsOf(i), { minAvailable: 1 }))),
    ...times(nodes * 16, (i) =>
      pod(`low-${i}`, { nodeName: `node-${i % nodes}`, cpu: '1', labels: labelsOf(i + (i >> 3)) })
    )
  ])
}

async function compare(work, nodes, make, run) {
  const taken = (size) =>
    medianOf(RUNS, () => {
      const snapshot = make(size)
      return timed(() => run(snapshot))
    })
  const [tenth, whole] = [await taken(nodes / 10), await taken(nodes)]
  report(`${work}, ${nodes.toLocaleString('en')} nodes against a tenth`, whole, 'ms', tenth)
}

export async function growth({ nodes }) {
  const whole = Math.ceil(nodes / 100) * 100
  const urgent = pod('urgent', { cpu: '3', priority: 9 })
  for (const size of [whole / 5, whole]) {
    await compare('Risks, ten anti-affinity groups a node', size, antiAffinityGroups, findRisks)
    await compare('Preemption among budgets', size, budgetedPods, (each) => schedule(each, urgent))
  }
}
