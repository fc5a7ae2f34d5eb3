// Fills a real API server. One pod of each workload goes through the API, and its stored bytes are
// copied in etcd for the replicas with their own name, UID and node: minutes become seconds.
import { randomUUID } from 'node:crypto'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { toolsFolder } from '../../scripts/tools/folder.js'
import { startCluster } from '../lab/index.ts'
import * as manifests from '../lab/manifests.ts'
import { addAddons } from './addons.ts'
import { node, nodeName, runningStatus, template, withOwnSpec } from './objects.ts'

const REPLICA_COUNTS = [2, 3, 3, 5, 10, 20, 40, 60, 100, 257]
const NAMESPACES = 50
const DAEMON_SETS = 2
const PUTS_AT_ONCE = 128

const suffix = () => randomUUID().slice(0, 5)

async function etcd(cluster, path, body) {
  const answer = await fetch(`${cluster.etcdUrl}/v3/kv/${path}`, {
    method: 'POST',
    body: JSON.stringify(body)
  })
  if (!answer.ok) throw new Error(`etcd: ${await answer.text()}`)
  return answer.json()
}

async function placeReplicas({ cluster, distinct }, shared, [firstNode, ...otherNodes]) {
  const { namespace, generateName } = shared.metadata
  const name = generateName + suffix()
  const pod = distinct ? withOwnSpec(shared, name) : shared
  const made = await cluster.api.create({
    kind: 'Pod',
    metadata: { ...pod.metadata, name },
    spec: { ...pod.spec, nodeName: firstNode }
  })
  await cluster.api.patchStatus(
    'Pod',
    `${namespace}/${name}`,
    runningStatus(made, made.metadata.creationTimestamp)
  )
  const keyOf = (each) => btoa(`/registry/pods/${namespace}/${each}`)
  const stored = atob((await etcd(cluster, 'range', { key: keyOf(name) })).kvs[0].value)
  const names = new Set([name])
  while (names.size <= otherNodes.length) names.add(generateName + suffix())
  const puts = [...names].slice(1).map((copy, i) => {
    const value = stored
      .replaceAll(name, copy)
      .replaceAll(made.metadata.uid, randomUUID())
      .replaceAll(firstNode, otherNodes[i])
    return { requestPut: { key: keyOf(copy), value: btoa(value) } }
  })
  while (puts.length > 0) await etcd(cluster, 'txn', { success: puts.splice(0, PUTS_AT_ONCE) })
}

function podOf(owner) {
  const {
    kind,
    apiVersion,
    metadata: { name, namespace, uid },
    spec: { template }
  } = owner
  const ownerReferences = [
    { kind, apiVersion, name, uid, controller: true, blockOwnerDeletion: true }
  ]
  return {
    metadata: {
      namespace,
      generateName: `${name}-`,
      labels: template.metadata.labels,
      ownerReferences
    },
    spec: template.spec
  }
}

async function addDeployment(site, number, nodes) {
  const { cluster } = site
  const base = template(number)
  const metadata = { name: base.metadata.labels.app, namespace: `team-${number % NAMESPACES}` }
  const spec = {
    replicas: nodes.length,
    selector: { matchLabels: base.metadata.labels },
    template: base
  }
  const { uid } = (await cluster.api.create({ kind: 'Deployment', metadata, spec })).metadata
  const hash = randomUUID().slice(0, 8)
  const labels = { ...base.metadata.labels, 'pod-template-hash': hash }
  const ownerReferences = [
    { kind: 'Deployment', apiVersion: 'apps/v1', name: metadata.name, uid, controller: true }
  ]
  const replicaSet = await cluster.api.create({
    kind: 'ReplicaSet',
    metadata: { ...metadata, name: `${metadata.name}-${hash}`, labels, ownerReferences },
    spec: {
      ...spec,
      selector: { matchLabels: labels },
      template: { ...base, metadata: { labels } }
    }
  })
  await cluster.api.create(
    manifests.service(`${metadata.namespace}/${metadata.name}`, { app: metadata.name })
  )
  await placeReplicas(site, podOf(replicaSet), nodes)
}

/** Each of a DaemonSet's pods names its node in its spec, so no two share one. */
async function addDaemonSet(site, number, nodes) {
  const options = { cpu: '50m', memory: '64Mi', tolerations: [{ operator: 'Exists' }] }
  const pod = podOf(
    await site.cluster.api.create(manifests.daemonSet(`kube-system/agent-${number}`, options))
  )
  const nodeSelectorTerms = [
    { matchFields: [{ key: 'metadata.name', operator: 'In', values: [nodes[0]] }] }
  ]
  pod.spec.affinity = {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } }
  }
  await placeReplicas(site, pod, nodes)
}

async function fill(site, nodeCount, podCount) {
  const { cluster } = site
  const names = Array.from({ length: nodeCount }, (_, i) => nodeName(i))
  await cluster.api.createAll(
    Array.from({ length: NAMESPACES }, (_, i) => manifests.namespace(`team-${i}`))
  )
  await cluster.api.createAll(names.map((_, i) => node(i)))
  await addAddons(cluster.api, names)
  for (let i = 0; i < DAEMON_SETS; i++) await addDaemonSet(site, i, names)
  const jobs = []
  for (let placed = DAEMON_SETS * nodeCount; placed < podCount;) {
    const number = jobs.length
    const wanted = REPLICA_COUNTS[(number + Math.floor(number / 20)) % REPLICA_COUNTS.length]
    const nodes = Array.from(
      { length: Math.min(wanted, nodeCount, podCount - placed) },
      () => names[placed++ % nodeCount]
    )
    jobs.push(() => addDeployment(site, number, nodes))
  }
  const work = async () => {
    while (jobs.length > 0) await jobs.pop()()
  }
  await Promise.all(Array.from({ length: 8 }, work))
}

const QUIET = { version: '1.34', scheduler: false, controllerManager: false, kubelet: false }

/** A running cluster of this size. Its etcd folder is kept for the next run unless `keep` is false. */
export async function loadedCluster({ nodes, pods, distinct = false, keep = true, ...options }) {
  const name = `${distinct ? 'distinct' : 'replicas'}-${nodes}-${pods}`
  const etcdFolder = keep ? join(toolsFolder, 'bench', name) : undefined
  const loaded = `${etcdFolder}.loaded`
  if (keep && !existsSync(loaded)) rmSync(etcdFolder, { recursive: true, force: true })
  const cluster = await startCluster({ ...QUIET, ...options, etcdFolder })
  if (!keep || !existsSync(loaded)) {
    console.error(`Loading ${nodes} nodes and ${pods} pods`)
    await fill({ cluster, distinct }, nodes, pods)
    if (keep) writeFileSync(loaded, '')
  }
  return cluster
}
