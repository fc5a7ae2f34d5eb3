import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { KubeconfigSource } from '../../../electron/kube/index.ts'
import type { Cluster, Raw } from '../../lab/index.ts'

export const CONTEXT = 'test'

export interface Entries {
  /** Another way in than the server's own address. */
  via?: { url: string; ca: string }
  cluster?: Raw
  user?: Raw
  namespace?: string
  env?: Record<string, string>
  path?: string
}

/** A kubeconfig of one context, for the administrator unless `user` is given. */
export function sourceFor(lab: Cluster, entries: Entries = {}): KubeconfigSource {
  const { via = lab, user = { token: lab.token }, namespace, env = {} } = entries
  const path = entries.path ?? join(lab.folder, `${randomUUID()}.json`)
  const cluster = {
    server: via.url,
    'certificate-authority-data': btoa(via.ca),
    ...entries.cluster
  }
  const config = {
    'current-context': CONTEXT,
    clusters: [{ name: 'cluster', cluster }],
    users: [{ name: 'user', user }],
    contexts: [{ name: CONTEXT, context: { cluster: 'cluster', user: 'user', namespace } }]
  }
  writeFileSync(path, JSON.stringify(config))
  return { path, env }
}

export function writeInto(lab: Cluster, name: string, text: string, mode = 0o600): string {
  writeFileSync(join(lab.folder, name), text, { mode })
  return join(lab.folder, name)
}

/** An exec plugin that runs `script`, then prints the status last given to `answer`. */
export function plugin(lab: Cluster, status: Raw, script = '') {
  const name = `plugin-${randomUUID()}`
  const path = writeInto(
    lab,
    name,
    `#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" >> "$0.runs"\n${script}\n/bin/cat "$0.json"\n`,
    0o700
  )
  const apiVersion = 'client.authentication.k8s.io/v1'
  const answer = (next: Raw) =>
    writeInto(
      lab,
      `${name}.json`,
      JSON.stringify({ apiVersion, kind: 'ExecCredential', status: next })
    )
  answer(status)
  return {
    name,
    path,
    exec: { apiVersion, command: `./${name}`, interactiveMode: 'Never' },
    answer,
    /** What each run was told. */
    runs: (): Raw[] =>
      (existsSync(`${path}.runs`) ? readFileSync(`${path}.runs`, 'utf8') : '')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
  }
}

export function binding(role: string, user: string, namespace?: string): Raw {
  const apiGroup = 'rbac.authorization.k8s.io'
  return {
    apiVersion: `${apiGroup}/v1`,
    kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
    metadata: { name: `${role}-${user}`, namespace },
    roleRef: { apiGroup, kind: 'ClusterRole', name: role },
    subjects: [{ apiGroup, kind: 'User', name: user }]
  }
}
