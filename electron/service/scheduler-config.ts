import { BerthError } from '../../engine/errors.ts'
import { parseSchedulerConfig } from '../../engine/profiles/index.ts'
import { parseDocuments } from '../files/documents.ts'

/** The checked JSON of a KubeSchedulerConfiguration, as `ClusterInfo` holds it. */
export function readSchedulerConfig(content: Uint8Array | string, name: string): unknown {
  const documents = parseDocuments(content, name)
  if (documents.length !== 1) {
    const found = `${documents.length} documents`
    throw new BerthError(
      'unanswerable',
      `${name} must hold one KubeSchedulerConfiguration, and has ${found}.`
    )
  }
  parseSchedulerConfig(documents[0])
  // The rest, such as how the scheduler connects, has no bearing and does not belong in history.
  const { apiVersion, kind, percentageOfNodesToScore, profiles, extenders } =
    documents[0] as Record<string, unknown>
  const verbsOnly = Array.isArray(extenders) ? extenders.map(withoutConnection) : undefined
  return JSON.parse(
    JSON.stringify({ apiVersion, kind, percentageOfNodesToScore, profiles, extenders: verbsOnly })
  )
}

/** An extender's address and TLS settings may hold credentials. */
function withoutConnection(extender: object): object {
  return { ...extender, urlPrefix: undefined, tlsConfig: undefined }
}
