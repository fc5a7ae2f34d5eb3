// Finds the smallest changes that place a pod. Each is replayed through the filters first.
import { groupMisses, type Miss } from '../explain/misses.ts'
import { capitalized, counted, listed } from '../explain/words.ts'
import { filterNodes, type Decision } from '../framework/index.ts'
import type { Node, Pod } from '../model/index.ts'
import type { Snapshot } from '../snapshot/snapshot.ts'
import { addNode } from './add-node.ts'
import { patchLivePod, routeTo, type Delivery, type Route } from './delivery.ts'
import { mergePatches, type Priced } from './edit.ts'
import { costOf, plansFor, type Plan } from './plans.ts'
import { useDefaultScheduler } from './pod-edits.ts'
import { kubectl, type KubectlTarget } from './shell.ts'
import type { Remedy } from './types.ts'

export interface Problem {
  readonly snapshot: Snapshot
  readonly pod: Pod
  readonly decision: Decision
  readonly kubectl: KubectlTarget | undefined
}

// A replay filters every node, so these bound the work on a large cluster.
const MOST_NODES_TRIED = 40
const MOST_REPLAYS = 12
const MOST_MODEL_NODES = 4
const MOST_REMEDIES = 4
const NAMED_NODES = 5
/** Added for a node that the pod was not meant for. */
const DETOUR = 1

interface Candidate {
  readonly plan: Plan
  readonly node: Node
  readonly cost: number
}

/** The nodes that fit once the plan is carried out. */
function replay({ snapshot, pod }: Problem, plan: Plan, node?: Node): string[] {
  return snapshot.trial(() => {
    if (node && plan.some((edit) => edit.node)) {
      snapshot.put(plan.reduce((now, edit) => edit.node?.change(now) ?? now, node))
    }
    const spec = plan.reduce((now, edit) => edit.pod?.change(now) ?? now, pod.spec)
    const { nodes } = filterNodes(snapshot, { ...pod, spec })
    return nodes.filter(({ feasible }) => feasible).map(({ name }) => name)
  })
}

function deliveryOf(route: Route, plan: Plan): Delivery | undefined {
  const edits = plan.flatMap((edit) => edit.pod ?? [])
  if (edits.length === 0) return undefined
  const live = edits.map((edit) => edit.livePatch).filter((patch) => patch !== undefined)
  return route.deliver(
    mergePatches(edits.map((edit) => edit.patch)),
    live.length === edits.length ? mergePatches(live) : undefined
  )
}

function remedyOf(problem: Problem, plan: Plan, fits: string[], delivery?: Delivery): Remedy {
  const steps = [
    ...plan.flatMap(({ node }) => (node ? [kubectl(problem.kubectl, node.kubectlArgs)] : [])),
    ...(delivery ? [delivery.command] : [])
  ]
  const where = fits.length > 3 ? counted(fits.length, 'node') : listed(fits)
  return {
    kinds: [...new Set(plan.map(({ kind }) => kind))],
    title: capitalized(plan.map(({ title }) => title).join(', and ')),
    outcome: `The pod then fits on ${where}.`,
    command: steps.includes(null) ? null : steps.join(' && '),
    patch: delivery ? JSON.stringify(delivery.patch) : null,
    warnings: [...plan.flatMap(({ warnings }) => warnings), ...(delivery?.warnings ?? [])],
    nodes: fits.slice(0, NAMED_NODES),
    nodeCount: fits.length
  }
}

function nodesToTry(snapshot: Snapshot, misses: readonly Miss[]): { miss: Miss; node: Node }[] {
  return groupMisses(misses)
    .slice(0, MOST_NODES_TRIED)
    .flatMap(([miss]) => {
      const node = snapshot.get('Node', miss.verdict.name)
      return node && !miss.verdict.narrowedOut ? [{ miss, node }] : []
    })
}

function candidatesOf({ snapshot, pod }: Problem, route: Route, misses: readonly Miss[]) {
  const subject = { pod, template: route.template, rules: snapshot.rules }
  return nodesToTry(snapshot, misses)
    .flatMap(({ miss, node }): Candidate[] =>
      plansFor(subject, node, miss.verdict).map((plan) => {
        return { plan, node, cost: costOf(plan) + (miss.intended ? 0 : DETOUR) }
      })
    )
    .filter(({ plan }) => !route.outdated || plan.every((edit) => edit.node))
    .sort((a, b) => a.cost - b.cost)
}

/** Cheapest first, and none that only adds to one already found. */
function provenEdits(problem: Problem, misses: readonly Miss[]): Priced[] {
  const route = routeTo(problem.snapshot, problem.pod, problem.kubectl)
  const found: Priced[] = []
  let replays = 0
  for (const { plan, node, cost } of candidatesOf(problem, route, misses)) {
    const kinds = new Set(plan.map(({ kind }) => kind))
    if (found.some(([remedy]) => remedy.kinds.every((kind) => kinds.has(kind)))) continue
    if (found.length === MOST_REMEDIES || replays++ === MOST_REPLAYS) break
    const fits = replay(problem, plan, node)
    if (!fits.includes(node.name)) continue
    found.push([remedyOf(problem, plan, fits, deliveryOf(route, plan)), cost])
  }
  return found
}

function provenNode({ snapshot, pod }: Problem, misses: readonly Miss[]): Priced | undefined {
  const models = nodesToTry(snapshot, misses).filter(({ miss }) => miss.intended)
  return addNode(
    snapshot,
    pod,
    models.slice(0, MOST_MODEL_NODES).map(({ node }) => node)
  )
}

/** The replay is only as good as its inputs. */
function withDoubts({ decision }: Problem, remedy: Remedy): Remedy {
  const doubts = decision.caveats.filter(
    ({ affects, kind }) =>
      affects === 'verdicts' && kind !== 'version' && kind !== 'other-scheduler'
  )
  if (doubts.length === 0) return remedy
  const warning = `It may not be enough. ${doubts.map(({ text }) => text).join(' ')}`
  return { ...remedy, warnings: [...remedy.warnings, warning] }
}

/** For a pod that fits nowhere. Smallest change first. */
export function findRemedies(problem: Problem, misses: readonly Miss[]): Remedy[] {
  if (problem.decision.rejection) return []
  const found = provenEdits(problem, misses)
  const added = provenNode(problem, misses)
  if (added) found.push(added)
  return found.sort((a, b) => a[1] - b[1]).map(([remedy]) => withDoubts(problem, remedy))
}

/** What would let the pod onto one node. */
export function remediesOnNode(problem: Problem, miss: Miss): Remedy[] {
  if (problem.decision.rejection) return []
  return provenEdits(problem, [miss]).map(([remedy]) => withDoubts(problem, remedy))
}

/** For a pod that would fit, but names a scheduler that nobody seems to run. */
export function schedulerRemedies(problem: Problem, scheduler: string): Remedy[] {
  const route = routeTo(problem.snapshot, problem.pod, problem.kubectl)
  const plan = [useDefaultScheduler(scheduler)]
  const fits = route.outdated ? [] : replay(problem, plan)
  if (fits.length === 0) return []
  return [withDoubts(problem, remedyOf(problem, plan, fits, deliveryOf(route, plan)))]
}

/** For a pod that would fit but for its scheduling gates. */
export function gateRemedies(problem: Problem): Remedy[] {
  const patch = { schedulingGates: null }
  const plan: Plan = [
    {
      kind: 'remove-gates',
      title: `remove the scheduling gate ${listed(problem.decision.gates)}`,
      cost: 0,
      warnings: [
        'Whatever set the gate, such as a job queue, means to remove it when it is ready. This overrides it.'
      ],
      pod: { change: (spec) => ({ ...spec, schedulingGates: undefined }), patch }
    }
  ]
  const fits = replay(problem, plan)
  if (fits.length === 0) return []
  const delivery = patchLivePod(problem.pod, patch, problem.kubectl)
  return [withDoubts(problem, remedyOf(problem, plan, fits, delivery))]
}
