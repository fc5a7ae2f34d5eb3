import { purposeOf } from '../explain/taints.ts'
import { amountText, listed } from '../explain/words.ts'
import { shortagesOf } from '../explain/misses.ts'
import { filterNodes, type NodeVerdict } from '../framework/index.ts'
import type { Node, Pod } from '../model/index.ts'
import { toQuantity } from '../resources/index.ts'
import type { Snapshot } from '../snapshot/snapshot.ts'
import type { Remedy } from './types.ts'

// No real node can have this name.
const NEW_NODE = '(new node)'

/** A healthy, empty copy of a node, running the DaemonSet and static pods that it runs. */
function putCopy(snapshot: Snapshot, model: Node, allocatable: Node['allocatable']): void {
  const identity = { name: NEW_NODE, uid: NEW_NODE }
  snapshot.put({
    ...model,
    ...identity,
    allocatable,
    labels: { ...model.labels, 'kubernetes.io/hostname': NEW_NODE },
    unschedulable: undefined,
    taints: model.taints.filter((taint) => purposeOf(taint) !== 'condition')
  })
  const drivers = snapshot.get('CSINode', model.name)
  if (drivers) snapshot.put({ ...drivers, ...identity })
  for (const pod of snapshot.podsOn(model.name)) {
    if (pod.owner?.kind !== 'DaemonSet' && !pod.mirror) continue
    const name = `${pod.name} ${NEW_NODE}`
    snapshot.put({ ...pod, name, uid: `${pod.uid} ${NEW_NODE}`, nodeName: NEW_NODE })
  }
}

function verdictOnCopy(snapshot: Snapshot, pod: Pod, model: Node, larger: Node['allocatable']) {
  return snapshot.trial(() => {
    putCopy(snapshot, model, { ...model.allocatable, ...larger })
    return filterNodes(snapshot, pod, [NEW_NODE]).nodes[0]
  })
}

function remedy(title: string): Remedy {
  return {
    kinds: ['add-node'],
    title,
    outcome: "The pod then fits on the new node, beside that node's DaemonSet pods.",
    command: null,
    patch: null,
    warnings: ["Grow the node's pool with your provider or autoscaler: kubectl cannot."],
    nodes: [],
    nodeCount: 1
  }
}

function largerNode(snapshot: Snapshot, pod: Pod, model: Node, copy: NodeVerdict | undefined) {
  const needs = (copy ? shortagesOf(copy) : []).map(
    ({ resource, requested, used }) => [resource, requested + used] as const
  )
  if (needs.length === 0) return undefined
  const larger = Object.fromEntries(needs.map(([name, amount]) => [name, toQuantity(name, amount)]))
  if (!verdictOnCopy(snapshot, pod, model, larger)?.feasible) return undefined
  const sizes = listed(needs.map(([name, amount]) => amountText(name, amount)))
  return remedy(`Add a node like ${model.name}, but with at least ${sizes} allocatable`)
}

/** A node like one of `models`, or failing that a larger one. Undefined when neither helps. */
export function addNode(snapshot: Snapshot, pod: Pod, models: readonly Node[]): Remedy | undefined {
  const copies = new Map<Node, NodeVerdict | undefined>()
  for (const model of models) {
    if (model.taints.some((taint) => purposeOf(taint) === 'reserved')) continue
    const copy = verdictOnCopy(snapshot, pod, model, {})
    if (copy?.feasible) return remedy(`Add a node like ${model.name}`)
    copies.set(model, copy)
  }
  for (const [model, copy] of copies) {
    const larger = largerNode(snapshot, pod, model, copy)
    if (larger) return larger
  }
  return undefined
}
