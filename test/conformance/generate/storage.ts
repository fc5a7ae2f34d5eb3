import type { Raw } from '../../lab/api.ts'
import type { Dice } from './dice.ts'
import { BETA_ZONE, HOSTNAME, REGION, ZONE, ZONES, type World } from './vocabulary.ts'

const BLOCK = 'block.example.com'
const POOLED = 'pooled.example.com'
const CLOUD_DRIVERS = ['ebs.csi.aws.com', 'pd.csi.storage.gke.io', 'disk.csi.azure.com']
const MIGRATED_PLUGINS = ['aws-ebs', 'gce-pd', 'azure-disk'].map((name) => `kubernetes.io/${name}`)
const WAITING_CLASSES = ['local', 'local', 'zonal', 'pooled', 'pooled', 'legacy']
const CLAIM_NAMESPACES = ['shop', 'shop', 'shop', 'data']
const BOUND = { 'pv.kubernetes.io/bind-completed': 'yes' }

function storageClasses(dice: Dice): Raw[] {
  const storageClass = (name: string, provisioner: string, more: Raw = {}): Raw => ({
    ...{ kind: 'StorageClass', metadata: { name }, provisioner },
    ...{ volumeBindingMode: 'WaitForFirstConsumer', ...more }
  })
  const allowedTopologies = [
    { matchLabelExpressions: [{ key: ZONE, values: dice.some(ZONES, 1, 2) }] }
  ]
  return [
    storageClass('local', 'kubernetes.io/no-provisioner'),
    storageClass('zonal', BLOCK, { allowedTopologies }),
    storageClass('pooled', POOLED),
    storageClass('legacy', 'kubernetes.io/aws-ebs'),
    storageClass('instant', BLOCK, { volumeBindingMode: 'Immediate' })
  ]
}

function capacities({ dice, minor, nodeNames }: World): Raw[] {
  const topologies = [
    ...dice.some(ZONES, 1, 2).map((zone) => ({ matchLabels: { [ZONE]: zone } })),
    ...dice.some(nodeNames, 1, 3).map((name) => ({ matchLabels: { [HOSTNAME]: name } })),
    dice.pick([undefined, {}])
  ]
  return topologies.map((nodeTopology, position) => ({
    apiVersion: `storage.k8s.io/${minor < 24 ? 'v1beta1' : 'v1'}`,
    kind: 'CSIStorageCapacity',
    metadata: { name: `capacity-${position}`, namespace: 'tools' },
    storageClassName: 'pooled',
    nodeTopology,
    capacity: dice.maybe(0.9, () => dice.pick(['4Gi', '10Gi', '100Gi'])),
    maximumVolumeSize: dice.maybe(0.3, () => dice.pick(['2Gi', '20Gi']))
  }))
}

function csiNodes({ dice, nodeNames }: World): Raw[] {
  return dice.some(nodeNames, nodeNames.length - 2, nodeNames.length).map((name) => ({
    kind: 'CSINode',
    metadata: {
      name,
      annotations: dice.maybe(0.5, () => ({
        'storage.alpha.kubernetes.io/migrated-plugins': dice.some(MIGRATED_PLUGINS, 1, 3).join(',')
      }))
    },
    spec: {
      drivers: dice.some([BLOCK, POOLED, ...CLOUD_DRIVERS], 3, 5).map((driver) => ({
        name: driver,
        nodeID: name,
        allocatable: dice.maybe(0.8, () => ({ count: dice.pick([0, 1, 1, 2, 3]) }))
      }))
    }
  }))
}

function reach({ dice, nodeNames }: World): Raw {
  const term = (): Raw => {
    if (dice.chance(0.06)) {
      return { matchFields: [{ key: 'metadata.name', operator: 'In', values: [nodeNames[0]] }] }
    }
    const [key, values] = dice.chance(0.5) ? [HOSTNAME, nodeNames] : [ZONE, ZONES]
    return { matchExpressions: [{ key, operator: 'In', values: dice.some(values, 1, 2) }] }
  }
  return { required: { nodeSelectorTerms: dice.several(1, 2, term) } }
}

function volume(name: string, labels: Raw, spec: Raw, phase: string): Raw {
  const usual = { capacity: { storage: '10Gi' }, accessModes: ['ReadWriteOnce'] }
  const metadata = { name, labels }
  return { kind: 'PersistentVolume', metadata, spec: { ...usual, ...spec }, status: { phase } }
}

function claim(name: string, namespace: string, spec: Raw, annotations?: Raw): Raw {
  const usual = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } }
  const metadata = { name, namespace, annotations }
  return { kind: 'PersistentVolumeClaim', metadata, spec: { ...usual, ...spec } }
}

function boundPair(world: World, position: number): Raw[] {
  const { dice, minor } = world
  const name = `bound-${position}`
  const namespace = dice.pick(CLAIM_NAMESPACES)
  const source = dice.pick([
    { csi: { driver: BLOCK, volumeHandle: name } },
    { csi: { driver: BLOCK, volumeHandle: name } },
    { csi: { driver: POOLED, volumeHandle: name } },
    { awsElasticBlockStore: { volumeID: `vol-${position}` } },
    { gcePersistentDisk: { pdName: name } },
    { nfs: { server: 'files.example', path: '/' } }
  ])
  // A regional GCE disk would need zones named as Google names them.
  const mostZones = 'gcePersistentDisk' in source ? 1 : 2
  const labels = dice.maybe(0.35, () => ({
    [dice.pick([ZONE, BETA_ZONE])]: dice.some(ZONES, 1, mostZones).join('__'),
    [REGION]: dice.maybe(0.2, () => 'north')
  }))
  const accessModes = [minor >= 27 && dice.chance(0.3) ? 'ReadWriteOncePod' : 'ReadWriteOnce']
  const nodeAffinity = dice.maybe(0.4, () => reach(world))
  const spec = { ...source, accessModes, nodeAffinity, claimRef: { namespace, name } }
  return [
    volume(name, labels, spec, 'Bound'),
    claim(name, namespace, { volumeName: name, accessModes }, BOUND)
  ]
}

/** Sizes differ, since among equal ones the scheduler's choice is arbitrary. */
function freeVolume(world: World, position: number): Raw {
  const { dice } = world
  const spec = {
    local: { path: '/mnt/disk' },
    storageClassName: dice.pick(['local', 'local', 'local', 'zonal']),
    capacity: { storage: `${dice.pick([1, 5, 20]) * 1024 + position}Mi` },
    accessModes: dice.pick([['ReadWriteOnce'], ['ReadWriteOnce', 'ReadWriteMany']]),
    volumeMode: dice.maybe(0.1, () => 'Block'),
    nodeAffinity: reach(world),
    claimRef: dice.maybe(0.15, () => ({ namespace: 'shop', name: `waiting-${position}` }))
  }
  const labels = { speed: dice.pick(['fast', 'slow']) }
  return volume(`free-${position}`, labels, spec, dice.chance(0.9) ? 'Available' : 'Released')
}

export function waitingClaim({ dice, nodeNames }: World, name: string, namespace: string): Raw {
  const spec = {
    storageClassName: dice.pick(WAITING_CLASSES),
    accessModes: [dice.chance(0.85) ? 'ReadWriteOnce' : 'ReadWriteMany'],
    resources: { requests: { storage: dice.pick(['1Gi', '3Gi', '5Gi', '15Gi']) } },
    selector: dice.maybe(0.15, () => ({ matchLabels: { speed: 'fast' } }))
  }
  const selected = { 'volume.kubernetes.io/selected-node': dice.pick(nodeNames) }
  return claim(name, namespace, spec, dice.chance(0.08) ? selected : undefined)
}

function brokenClaims(dice: Dice): Raw[] {
  const deleting = claim('deleting', 'shop', { storageClassName: 'zonal' })
  Object.assign(deleting.metadata, { finalizers: ['example.com/hold'], deletionTimestamp: true })
  const all = [
    claim('immediate', 'shop', { storageClassName: dice.pick(['instant', 'unknown', '']) }),
    claim('half-bound', 'shop', { storageClassName: 'local', volumeName: 'free-0' }),
    claim('orphan', 'shop', { volumeName: 'vanished' }, BOUND),
    { ...claim('lost', 'shop', { volumeName: 'vanished' }, BOUND), status: { phase: 'Lost' } },
    deleting
  ]
  return dice.some(all, 1, 2)
}

function attachments({ dice, nodeNames }: World): Raw[] {
  return dice.several(1, 5, (position) => ({
    kind: 'VolumeAttachment',
    metadata: { name: `attachment-${position}` },
    spec: {
      attacher: BLOCK,
      nodeName: dice.pick(nodeNames),
      source: { persistentVolumeName: `bound-${position}` }
    }
  }))
}

export function generateStorage(world: World): Raw[] {
  const { dice } = world
  return [
    ...storageClasses(dice),
    { kind: 'CSIDriver', metadata: { name: POOLED }, spec: { storageCapacity: dice.chance(0.85) } },
    ...capacities(world),
    ...csiNodes(world),
    ...dice.several(7, 9, (position) => boundPair(world, position)).flat(),
    ...dice.several(4, 8, (position) => freeVolume(world, position)),
    ...dice.several(6, 8, (at) =>
      waitingClaim(world, `waiting-${at}`, dice.pick(CLAIM_NAMESPACES))
    ),
    ...brokenClaims(dice),
    ...attachments(world)
  ]
}

function inlineDisk(dice: Dice): Raw {
  const id = dice.pick(['one', 'two'])
  const readOnly = dice.chance(0.4)
  return dice.pick([
    { gcePersistentDisk: { pdName: id, readOnly } },
    { awsElasticBlockStore: { volumeID: `vol-${dice.between(0, 2)}` } },
    { azureDisk: { diskName: id, kind: 'Managed', diskURI: `/subscriptions/s/disks/${id}` } },
    { iscsi: { targetPortal: '10.0.0.9', iqn: 'iqn.2020-01.example:one', lun: 0, readOnly } },
    { rbd: { monitors: dice.some(['m1', 'm2'], 1, 2), image: 'one', readOnly } },
    { csi: { driver: BLOCK } }
  ])
}

export function podVolumes({ dice }: World, storage: readonly Raw[], namespace: string): Raw[] {
  const claims = storage
    .filter((each) => each.kind === 'PersistentVolumeClaim')
    .filter(({ metadata }) => metadata.namespace === namespace)
    .map(({ metadata }) => metadata.name)
  const names = dice.chance(0.03) ? ['absent'] : dice.some(claims, 0, dice.chance(0.3) ? 3 : 1)
  const sources = [
    ...names.map((claimName) => ({ persistentVolumeClaim: { claimName } })),
    ...dice.several(names.length > 0 ? 0 : 1, 1, () => inlineDisk(dice))
  ]
  return sources.map((source, position) => ({ name: `volume-${position}`, ...source }))
}
