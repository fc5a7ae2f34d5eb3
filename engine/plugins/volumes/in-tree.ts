// The cloud disks that predate CSI, and the drivers that have taken them over.
import type { CSINode, VolumeSource } from '../../model/index.ts'

export interface InTreeDisk {
  readonly provisioner: string
  readonly driver: string
  readonly idOf: (source: VolumeSource) => string | undefined
}

export const EBS: InTreeDisk = {
  provisioner: 'kubernetes.io/aws-ebs',
  driver: 'ebs.csi.aws.com',
  idOf: (source) => source.awsElasticBlockStore?.volumeID
}

export const GCE_PD: InTreeDisk = {
  provisioner: 'kubernetes.io/gce-pd',
  driver: 'pd.csi.storage.gke.io',
  idOf: (source) => source.gcePersistentDisk?.pdName
}

export const AZURE_DISK: InTreeDisk = {
  provisioner: 'kubernetes.io/azure-disk',
  driver: 'disk.csi.azure.com',
  idOf: (source) => source.azureDisk?.diskName
}

const CINDER: InTreeDisk = {
  provisioner: 'kubernetes.io/cinder',
  driver: 'cinder.csi.openstack.org',
  idOf: (source) => source.cinder?.volumeID
}

export const IN_TREE_DISKS = [EBS, GCE_PD, AZURE_DISK, CINDER]

export function isMigrated(disk: InTreeDisk, csiNode: CSINode | undefined): boolean {
  return csiNode?.migratedPlugins?.includes(disk.provisioner) ?? false
}
