import { writeFileSync } from 'node:fs'
import { stringify } from 'yaml'
import type { Raw } from './api.ts'

export interface Access {
  readonly context: string
  readonly url: string
  /** The server's authority, as PEM. */
  readonly ca: string
  readonly token: string
}

/** One context for each cluster; the first is current. */
export function kubeconfigOf(clusters: readonly Access[]): Raw {
  return {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': clusters[0]?.context,
    clusters: clusters.map(({ context, url, ca }) => ({
      name: context,
      cluster: { server: url, 'certificate-authority-data': btoa(ca) }
    })),
    users: clusters.map(({ context, token }) => ({ name: context, user: { token } })),
    contexts: clusters.map(({ context }) => ({
      name: context,
      context: { cluster: context, user: context }
    }))
  }
}

/** Returns `path`. For another user, pass `{...cluster, token: cluster.tokens.name}`. */
export function writeKubeconfig(path: string, clusters: readonly Access[]): string {
  writeFileSync(path, stringify(kubeconfigOf(clusters)), { mode: 0o600 })
  return path
}
