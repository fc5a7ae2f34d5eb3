import { behaviour } from '../kubelet/behaviour.ts'
import * as make from '../manifests.ts'
import { AGENTS, GPU, HOST, NAMESPACES, PRIORITY_CLASSES, ZONE } from './common.ts'
import { app, mounting, onePer, pool, recommender, shop, tolerating } from './common.ts'
import * as incident from './incidents.ts'
import type { Scene } from './scene.ts'

const site = { zones: ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'], kubeletVersion: 'v1.34.3' }
const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane'

const spotNodes = pool({
  ...site,
  name: 'spot',
  count: 3,
  instanceType: 'c6i.2xlarge',
  cpu: '7910m',
  memory: '14Gi',
  taints: [{ key: 'spot', value: 'true', effect: 'NoSchedule' }]
})

const nodes = [
  ...pool({
    ...site,
    name: 'control',
    count: 3,
    instanceType: 'm6i.large',
    cpu: '1930m',
    memory: '7Gi',
    labels: { [CONTROL_PLANE]: '' },
    taints: [{ key: CONTROL_PLANE, effect: 'NoSchedule' }]
  }),
  ...pool({
    ...site,
    name: 'general',
    count: 9,
    instanceType: 'm6i.xlarge',
    cpu: '3920m',
    memory: '14Gi'
  }),
  ...pool({
    ...site,
    name: 'highmem',
    count: 3,
    instanceType: 'r6i.2xlarge',
    cpu: '7910m',
    memory: '60Gi'
  }),
  ...pool({
    ...site,
    name: 'gpu',
    count: 2,
    instanceType: 'g5.12xlarge',
    cpu: '47810m',
    memory: '182Gi',
    resources: { [GPU]: '4' },
    taints: [{ key: GPU, value: 'present', effect: 'NoSchedule' }]
  }),
  ...spotNodes
]

const highmem = { nodeSelector: { pool: 'highmem' } }
const spot = { nodeSelector: { pool: 'spot' }, tolerations: tolerating('spot') }
const critical = { priorityClassName: 'business-critical' }

function zonalDisk(namespace: string, name: string, zone: string) {
  const inZone = { matchExpressions: [{ key: ZONE, operator: 'In', values: [zone] }] }
  const spec = {
    capacity: { storage: '200Gi' },
    accessModes: ['ReadWriteOnce'],
    storageClassName: 'gp3',
    claimRef: { namespace, name },
    csi: { driver: 'disk.csi.example', volumeHandle: `vol-${name}` },
    nodeAffinity: { required: { nodeSelectorTerms: [inZone] } }
  }
  return [
    { kind: 'PersistentVolume', metadata: { name: `pv-${name}` }, spec },
    make.claim(`${namespace}/${name}`, '200Gi', {
      storageClassName: 'gp3',
      volumeName: `pv-${name}`
    })
  ]
}

const storage = [
  { kind: 'StorageClass', metadata: { name: 'gp3' }, provisioner: 'disk.csi.example' },
  ...zonalDisk('payments', 'ledger-data', 'eu-west-1a'),
  ...zonalDisk('data', 'archive-data', 'eu-west-1d')
]

const running = [
  ...shop(3),
  recommender(3),
  make.deployment(
    'payments/checkout',
    3,
    app('checkout:5.4', '1', '2Gi', { ...critical, affinity: onePer(HOST, 'checkout') })
  ),
  make.statefulSet(
    'payments/ledger',
    1,
    app('postgres:16.4', '2', '16Gi', { ...critical, ...highmem, spec: mounting('ledger-data') })
  ),
  make.disruptionBudget('payments/ledger', { app: 'ledger' }, { minAvailable: 1 }),
  make.deployment(
    'payments/fraud-scoring',
    1,
    app('fraud-scoring:3.0', '3', '4Gi', { ...critical, ...spot })
  ),
  make.deployment(
    'data/etl-worker',
    8,
    app('etl-worker:12.1', '2', '3Gi', {
      ...spot,
      priorityClassName: 'batch-low',
      annotations: behaviour({ stopSeconds: 4 })
    })
  ),
  make.deployment('monitoring/prometheus', 2, app('prometheus:3.5', '1', '14Gi', highmem))
]

const fourGpus = { [GPU]: '4' }

/** Each has a pod that waits, for a reason of its own. */
const stuck = [
  make.statefulSet(
    'data/kafka',
    4,
    app('kafka:3.8', '2', '12Gi', { ...highmem, affinity: onePer(HOST, 'kafka') })
  ),
  make.deployment('data/warehouse-loader', 1, app('warehouse-loader:1.6', '2', '96Gi', highmem)),
  make.deployment('shop/search-indexer', 1, app('search-indexer:8.15', '3', '4Gi')),
  make.deployment(
    'shop/reviews',
    2,
    app('reviews:1.2', '250m', '256Mi', { nodeSelector: { pool: 'genral' } })
  ),
  make.statefulSet(
    'data/archive',
    1,
    app('archive:2.0', '500m', '1Gi', { spec: mounting('archive-data') })
  ),
  make.job(
    'ml/train-ranker',
    2,
    app('trainer:0.31', '16', '64Gi', {
      requests: fourGpus,
      limits: fourGpus,
      nodeSelector: { pool: 'gpu' },
      tolerations: tolerating(GPU)
    })
  ),
  make.pod('ml/notebook', app('notebook:2025.10', '4', '16Gi', { nodeSelector: { pool: 'gpu' } })),
  make.pod(
    'data/backfill',
    app('backfill:1.0', '1', '2Gi', {
      spec: { schedulingGates: [{ name: 'example.com/quota-check' }] }
    })
  ),
  make.pod(
    'data/spark-driver',
    app('spark:3.5', '1', '4Gi', { spec: { schedulerName: 'volcano' } })
  ),
  make.deployment(
    'shop/wishlist',
    1,
    app('wishlist:2.0-rc1', '100m', '128Mi', {
      annotations: behaviour({ fault: 'ImagePullBackOff' })
    })
  )
]

export const production: Scene = {
  context: 'production',
  version: '1.34',
  stages: [[...NAMESPACES, ...PRIORITY_CLASSES, ...nodes], [...storage, ...AGENTS], running, stuck],
  incidents: [
    incident.autoscalerDeclines(
      'warehouse-loader',
      "1 Insufficient memory, 3 node(s) didn't match Pod's node affinity/selector"
    ),
    incident.surge('payments/fraud-scoring', 3),
    incident.pressure('thumbnailer', { resource: 'memory' }, 1),
    incident.drain('general-b1'),
    incident.oomKill('catalog'),
    incident.rollout('shop/storefront'),
    incident.scaleDown(spotNodes[2]),
    incident.fullEmptyDir('thumbnailer'),
    incident.maintenanceTaint('general-c2'),
    incident.surge('shop/storefront', 30),
    incident.rerun(
      make.job(
        'data/report',
        3,
        app('report:4.4', '500m', '1Gi', { annotations: behaviour({ runSeconds: 12 }) })
      )
    )
  ]
}
