import { behaviour } from '../kubelet/behaviour.ts'
import * as make from '../manifests.ts'
import { AGENTS, NAMESPACES, PRIORITY_CLASSES, ZONE } from './common.ts'
import { app, mounting, onePer, pool, recommender, shop } from './common.ts'
import * as incident from './incidents.ts'
import type { Scene } from './scene.ts'

const site = { zones: ['eu-west-1a', 'eu-west-1b'], kubeletVersion: 'v1.23.6' }

const nodes = [
  ...pool({
    ...site,
    name: 'master',
    count: 1,
    instanceType: 't3.medium',
    cpu: 2,
    memory: '3584Mi',
    labels: { [make.CONTROL_PLANE_TAINT.key]: '' },
    taints: [make.CONTROL_PLANE_TAINT]
  }),
  ...pool({
    ...site,
    name: 'general',
    count: 4,
    instanceType: 't3.xlarge',
    cpu: '3920m',
    memory: '14Gi'
  }),
  ...pool({ ...site, name: 'ci', count: 1, instanceType: 'c5.4xlarge', cpu: 11, memory: '30Gi' })
]

const ci = { nodeSelector: { pool: 'ci' } }

const quota = {
  kind: 'ResourceQuota',
  metadata: { name: 'compute', namespace: 'payments' },
  spec: { hard: { 'requests.cpu': '2500m' } }
}

const ingress = make.deployment('shop/ingress', 5, app('ingress:1.11', '100m', '256Mi'))
ingress.spec.template.spec.containers[0].ports = [{ containerPort: 443, hostPort: 443 }]

const running = [
  ...shop(1),
  make.deployment('payments/checkout', 3, app('checkout:5.5-beta', '1', '2Gi')),
  make.deployment(
    'ci/nightly-build',
    1,
    app('builder:22.04', '10', '8Gi', {
      ...ci,
      priorityClassName: 'batch-low',
      annotations: behaviour({ stopSeconds: 3 })
    })
  ),
  make.deployment(
    'ci/release-build',
    0,
    app('builder:22.04', '10', '8Gi', { ...ci, priorityClassName: 'business-critical' })
  )
]

/** Each has a pod that waits, for a reason of its own. */
const stuck = [
  recommender(1),
  ingress,
  make.statefulSet(
    'data/zookeeper',
    3,
    app('zookeeper:3.9', '250m', '1Gi', { affinity: onePer(ZONE, 'zookeeper') })
  ),
  make.claim('data/clickhouse-data', '50Gi', { storageClassName: 'fast-ssd' }),
  make.statefulSet(
    'data/clickhouse',
    1,
    app('clickhouse:24.8', '1', '4Gi', { spec: mounting('clickhouse-data') })
  ),
  make.deployment(
    'monitoring/grafana',
    1,
    app('grafana:11.2', '100m', '256Mi', { spec: mounting('grafana-storage') })
  ),
  make.deployment(
    'shop/mailer',
    1,
    app('mailer:1.4', '100m', '128Mi', {
      annotations: behaviour({ fault: 'CreateContainerConfigError' })
    })
  ),
  make.deployment(
    'shop/feature-flags',
    1,
    app('flags:0.9', '100m', '128Mi', { annotations: behaviour({ fault: 'FailedMount' }) })
  )
]

export const staging: Scene = {
  context: 'staging',
  version: '1.23',
  stages: [
    [...NAMESPACES, make.namespace('ci'), ...PRIORITY_CLASSES, ...nodes],
    [quota, ...AGENTS],
    running,
    stuck
  ],
  incidents: [
    incident.surge('ci/release-build', 1),
    incident.pressure('cart', { resource: 'ephemeral-storage' }),
    incident.pinnedDebugPod('general-a1', 4),
    incident.rerun(
      make.job(
        'ci/smoke-test',
        1,
        app('smoke-test:1.0', '200m', '256Mi', { spec: { activeDeadlineSeconds: 8 } })
      )
    ),
    incident.reboot('general-b2'),
    incident.rollout('shop/catalog'),
    incident.drain('general-a2'),
    incident.surge('shop/catalog', 16)
  ]
}
