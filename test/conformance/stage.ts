// Puts a scenario's manifests into a real API server that has no controllers and no kubelet.
import { keyOf, type Api, type Raw } from '../lab/api.ts'
import { collectionPath } from '../lab/paths.ts'

/** Without a controller manager, nothing would take this plugin's finalizers off again. */
export const API_SERVER_FLAGS = ['--disable-admission-plugins=StorageObjectInUseProtection']

// A ReplicationController would by default wait for its pods to be orphaned.
const AT_ONCE = { gracePeriodSeconds: 0, propagationPolicy: 'Background' }

export function remove(api: Api, object: Raw): Promise<Raw> {
  return api.delete(object.kind, keyOf(object), AT_ONCE)
}

export function setStatus(api: Api, object: Raw, status: Raw): Promise<Raw> {
  return api.patch(object.kind, keyOf(object), { status }, { subresource: 'status' })
}

/** Creates an object, writes its status, and starts to delete it if it is to be terminating. */
export async function put(api: Api, { status, ...manifest }: Raw): Promise<Raw> {
  const { deletionTimestamp, ...metadata } = manifest.metadata
  const isNode = manifest.kind === 'Node'
  let object = await api.create({ ...manifest, metadata, status: isNode ? status : undefined })
  if (status && !isNode) object = await setStatus(api, object, status)
  return deletionTimestamp ? api.delete(object.kind, keyOf(object)) : object
}

/** Gives the objects as the server stored them, in the same order. */
export function install(api: Api, manifests: readonly Raw[]): Promise<Raw[]> {
  return Promise.all(manifests.map((manifest) => put(api, manifest)))
}

/** Deletes every object of these objects' kinds in their namespaces. */
export async function clear(api: Api, objects: readonly Raw[]): Promise<void> {
  for (const object of objects.filter(({ metadata }) => metadata.finalizers)) {
    await api.patch(object.kind, keyOf(object), { metadata: { finalizers: null } })
  }
  const paths = objects.map(({ kind, metadata, apiVersion }) =>
    collectionPath(kind, metadata.namespace, apiVersion)
  )
  // 1.25 cannot read these options from the body of a request for a collection.
  const query = new URLSearchParams(AT_ONCE as Raw)
  await Promise.all([...new Set(paths)].map((path) => api.request('DELETE', `${path}?${query}`)))
}
