// Seeded small clusters, each with one pod that is meant not to fit.
import type { Raw } from '../lab/index.ts'
import * as make from '../lab/manifests.ts'
import type { NodeOptions, PodOptions } from '../lab/manifests.ts'
import { Dice } from '../conformance/generate/dice.ts'

const GPU = 'example.com/gpu'
const ZONE = 'topology.kubernetes.io/zone'
const HOSTNAME = 'kubernetes.io/hostname'
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution'

/** A scenario while troubles are added to it. */
interface Draft {
  readonly dice: Dice
  readonly minor: number
  readonly workers: (NodeOptions & { name: string })[]
  readonly residents: PodOptions[]
  readonly spec: Raw
}

const onEveryWorker = ({ workers, residents }: Draft, options: PodOptions) =>
  residents.push(...workers.map(({ name }) => ({ ...options, nodeName: name })))

/** Puts a request into the pod by one of the routes that the scheduler adds up. */
function request({ dice, spec, minor }: Draft, resource: string, amount: number, unit: string) {
  const asking = (share: number) => ({ [resource]: `${Math.ceil(amount * share)}${unit}` })
  const add = (list: string, more: Raw) =>
    (spec[list] ??= []).push({ name: `${list[0]}-${spec[list].length}`, image: 'app', ...more })
  const routes = [
    () => add('containers', { resources: { requests: asking(1) } }),
    () => add('containers', { resources: { limits: asking(1) } }),
    () => [0.6, 0.4].map((share) => add('containers', { resources: { requests: asking(share) } })),
    () => add('initContainers', { resources: { requests: asking(1) } }),
    minor >= 29 &&
      (() => {
        add('initContainers', { restartPolicy: 'Always', resources: { requests: asking(0.3) } })
        add(dice.pick(['containers', 'initContainers']), { resources: { requests: asking(0.7) } })
      }),
    minor >= 34 && (() => Object.assign((spec.resources ??= { requests: {} }).requests, asking(1)))
  ]
  dice.pick(routes.filter(Boolean))()
}

export const TROUBLES: Record<string, (draft: Draft) => unknown> = {
  cpu(draft) {
    const { dice, workers, residents } = draft
    for (const { name } of workers)
      residents.push({ nodeName: name, cpu: `${dice.between(1200, 3800)}m` })
    request(draft, 'cpu', dice.between(2900, 5000), 'm')
    if (dice.chance(0.3)) draft.spec.runtimeClassName = 'sandboxed'
  },
  memory(draft) {
    const { dice, workers, residents } = draft
    for (const { name } of workers)
      residents.push({ nodeName: name, memory: `${dice.between(6000, 15000)}M` })
    request(draft, 'memory', dice.between(11000, 20000), 'Mi')
  },
  gpu({ dice, workers, residents, spec }) {
    workers[0].resources = { [GPU]: '4' }
    residents.push({ nodeName: workers[0].name, limits: { [GPU]: String(dice.between(2, 4)) } })
    spec.containers.push({ name: 'gpu', image: 'app', resources: { limits: { [GPU]: '3' } } })
  },
  taint({ dice, workers, spec }) {
    for (const worker of workers) {
      const effect = dice.pick(['NoSchedule', 'NoExecute'])
      const taint = { key: 'example.com/team', value: dice.pick(['db', undefined]), effect }
      worker.taints = [dice.chance(0.2) ? { key: 'node.kubernetes.io/not-ready', effect } : taint]
    }
    if (dice.chance(0.5)) spec.tolerations = [{ key: 'spot', operator: 'Exists' }]
  },
  cordon({ workers }) {
    for (const worker of workers) worker.unschedulable = true
  },
  selector({ dice, spec }) {
    spec.nodeSelector = dice.pick([{ disk: 'ssd' }, { pool: 'batch' }, { [ZONE]: 'far' }])
  },
  nodeAffinity({ dice, spec }) {
    const unmet = [
      { key: 'disk', operator: 'In', values: ['ssd', 'nvme'] },
      { key: 'licensed', operator: 'Exists' },
      { key: 'generation', operator: 'Gt', values: ['4'] },
      { key: 'pool', operator: 'NotIn', values: ['general'] },
      { key: 'pool', operator: 'DoesNotExist' }
    ]
    const term = () => ({
      matchExpressions: [dice.pick(unmet), { key: ZONE, operator: 'Exists' }].slice(
        0,
        dice.between(1, 2)
      )
    })
    const nodeSelectorTerms = Array.from({ length: dice.between(1, 2) }, term)
    spec.affinity = { ...spec.affinity, nodeAffinity: { [REQUIRED]: { nodeSelectorTerms } } }
  },
  spread(draft) {
    // The control plane's zone stays empty, and so holds the minimum at 0.
    onEveryWorker(draft, { labels: { tier: 'web' } })
    const constraint = {
      maxSkew: 1,
      topologyKey: draft.dice.pick([ZONE, ZONE, 'rack']),
      labelSelector: { matchLabels: { tier: 'web' } }
    }
    const kinds = ['DoNotSchedule', 'ScheduleAnyway'].slice(0, draft.dice.between(1, 2))
    draft.spec.topologySpreadConstraints = kinds.map((whenUnsatisfiable) => ({
      ...constraint,
      whenUnsatisfiable
    }))
  },
  podAffinity(draft) {
    const { dice, spec } = draft
    onEveryWorker(draft, { labels: { app: 'cache' } })
    const [side, app] = dice.pick([
      ['podAntiAffinity', 'cache'],
      ['podAffinity', 'absent']
    ])
    const term = {
      topologyKey: dice.pick([ZONE, HOSTNAME]),
      labelSelector: { matchLabels: { app } }
    }
    spec.affinity = { ...spec.affinity, [side]: { [REQUIRED]: [term] } }
  },
  hostPort(draft) {
    const ports = [{ containerPort: 80, hostPort: 8080 }]
    onEveryWorker(draft, { spec: { containers: [{ name: 'proxy', image: 'app', ports }] } })
    draft.spec.containers[0].ports = ports
  },
  gate({ spec, minor }) {
    if (minor >= 27) spec.schedulingGates = [{ name: 'example.com/quota' }]
  },
  schedulerName({ spec }) {
    spec.schedulerName = 'nobody'
  }
}

export const FORMS: Record<string, (key: string, options: PodOptions) => Raw[]> = {
  Pod: (key, options) => [make.pod(key, options)],
  Deployment: (key, options) => [make.deployment(key, 1, options)],
  ReplicaSet: (key, options) => [{ ...make.deployment(key, 1, options), kind: 'ReplicaSet' }],
  StatefulSet(key, options) {
    const set = make.statefulSet(key, 1, options)
    return [{ ...set, spec: { ...set.spec, podManagementPolicy: 'OrderedReady' } }]
  },
  DaemonSet: (key, options) => [make.daemonSet(key, options)],
  Job: (key, options) => [make.job(key, 1, options)],
  CronJob(key, options) {
    const job = make.job(key, 1, options)
    const spec = { schedule: '0 0 1 1 *', suspend: true, jobTemplate: { spec: job.spec } }
    return [{ ...job, kind: 'CronJob', spec }]
  }
}

export interface Scenario {
  readonly namespace: string
  readonly form: string
  readonly troubles: readonly string[]
  /** In the order in which to create them. */
  readonly stages: readonly Raw[][]
}

export const PROBE_LABELS = { probe: 'yes', tier: 'web' }

export const RUNTIME_CLASS = {
  apiVersion: 'node.k8s.io/v1',
  kind: 'RuntimeClass',
  metadata: { name: 'sandboxed' },
  handler: 'sandbox',
  overhead: { podFixed: { cpu: '130m', memory: '100Mi' } }
}

function drawTroubles(dice: Dice, form: string): string[] {
  // The DaemonSet controller makes no pod for a node that its taints or selector rule out.
  if (form === 'DaemonSet') return [dice.pick(['cpu', 'memory', 'podAffinity'])]
  const names = [...Object.keys(TROUBLES), 'cpu', 'memory', 'taint']
  return [...new Set(Array.from({ length: dice.between(1, 2) }, () => dice.pick(names)))]
}

export function scenarioOf(seed: number, minor: number, given: Partial<Scenario> = {}): Scenario {
  const dice = new Dice(seed)
  const namespace = `trial-${seed}`
  const { form = dice.pick([...Object.keys(FORMS), 'Pod', 'Deployment']) } = given
  const { troubles = drawTroubles(dice, form) } = given
  const workers = Array.from({ length: dice.between(1, 4) }, (_, at) => ({
    name: `${namespace}-worker-${at}`,
    zone: dice.pick(['a', 'b']),
    labels: { pool: 'general' }
  }))
  const spec: Raw = { containers: [{ name: 'app', image: 'app' }] }
  if (form === 'DaemonSet') spec.nodeSelector = { [HOSTNAME]: workers[0].name }
  const draft: Draft = { dice, minor, workers, residents: [], spec }
  for (const trouble of troubles) TROUBLES[trouble](draft)
  const controlPlane = {
    zone: 'c',
    labels: { pool: 'general' },
    taints: [make.CONTROL_PLANE_TAINT]
  }
  const tolerations = [{ operator: 'Exists' }]
  const stages = [
    [
      make.namespace(namespace),
      make.node(`${namespace}-control-plane`, controlPlane),
      ...workers.map((worker) => make.node(worker.name, worker))
    ],
    draft.residents.map((each, at) =>
      make.pod(`${namespace}/resident-${at}`, { ...each, tolerations })
    ),
    FORMS[form](`${namespace}/probe`, { labels: PROBE_LABELS, spec })
  ]
  return { namespace, form, troubles, stages }
}
