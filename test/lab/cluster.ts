import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { controlPlaneFolder } from '../../scripts/tools/control-plane.js'
import { Api, type Raw } from './api.ts'
import { createCredentials, issueClientCertificate, type KeyPair } from './credentials.ts'
import * as flags from './flags.ts'
import { scratchFolder } from './janitor.ts'
import { writeKubeconfig } from './kubeconfig.ts'
import { Kubelet } from './kubelet/kubelet.ts'
import { minorOf, type ClusterOptions } from './options.ts'
import { reservePort } from './ports.ts'
import { Program } from './program.ts'
import { waitFor } from './wait.ts'

// The API server makes these just after it reports ready.
const BUILT_IN_NAMESPACES = ['default', 'kube-system', 'kube-node-lease']

function succeeds(call: Promise<unknown>): Promise<boolean> {
  return call.then(
    () => true,
    () => false
  )
}

/** A real control plane on loopback. */
export class Cluster {
  readonly context: string
  readonly url: string
  readonly port: number
  readonly ca: string
  /** The administrator's. */
  readonly token: string
  readonly tokens: Readonly<Record<string, string>>
  /** Removed with the cluster. */
  readonly folder: string
  readonly kubeconfigPath: string
  /** Serves `/metrics` to anyone, with a certificate from `ca`. */
  readonly schedulerUrl: string
  readonly etcdUrl: string
  /** Every line so far. Empty it with `.length = 0`. */
  readonly schedulerLog: string[] = []
  readonly api: Api
  readonly kubelet: Kubelet
  readonly etcd: Program
  readonly apiServer: Program
  readonly scheduler: Program
  readonly controllerManager: Program
  readonly #site: flags.Site
  readonly #binaries: string
  readonly #schedulerApi: Api
  #release: (() => void) | undefined

  constructor(site: flags.Site, binaries: string, release: () => void) {
    const { options, credentials, ports } = site
    this.#site = site
    this.#binaries = binaries
    this.#release = release
    this.context = options.context ?? `lab-${options.version}`
    this.port = ports.apiServer
    this.url = `https://127.0.0.1:${ports.apiServer}`
    this.schedulerUrl = `https://127.0.0.1:${ports.scheduler}`
    this.etcdUrl = `http://127.0.0.1:${ports.etcd}`
    this.ca = credentials.authority.certificate
    this.tokens = credentials.tokens
    this.token = credentials.tokens.admin!
    this.folder = site.folder
    this.kubeconfigPath = writeKubeconfig(site.kubeconfigPath, [this])
    this.api = new Api(this.url, this.ca, this.token)
    this.#schedulerApi = new Api(this.schedulerUrl, this.ca, '')
    this.kubelet = new Kubelet(this.api, minorOf(options.version), options.nodeLifecycle === true)

    this.etcd = new Program(join(binaries, 'etcd'), flags.etcdFlags(site), () =>
      succeeds(fetch(`http://127.0.0.1:${ports.etcd}/version`).then((answer) => answer.text()))
    )
    this.apiServer = new Program(join(binaries, 'kube-apiserver'), flags.apiServerFlags(site), () =>
      succeeds(this.#checkApiServer())
    )
    this.scheduler = new Program(join(binaries, 'kube-scheduler'), flags.schedulerFlags(site), () =>
      succeeds(
        this.#schedulerApi.request('GET', minorOf(options.version) < 31 ? '/healthz' : '/readyz')
      )
    )
    this.scheduler.onLine((line) => this.schedulerLog.push(line))
    // Controllers act on whatever they find when they come up, so nothing need wait for them.
    this.controllerManager = new Program(
      join(binaries, 'kube-controller-manager'),
      flags.controllerManagerFlags(site),
      () => true
    )
  }

  async #checkApiServer(): Promise<void> {
    await this.api.request('GET', '/readyz')
    for (const name of BUILT_IN_NAMESPACES) await this.api.get('Namespace', name)
  }

  /** Its standard output. Rejects when kubectl fails. */
  async kubectl(args: readonly string[], input = ''): Promise<string> {
    const own = [`--kubeconfig=${this.kubeconfigPath}`, `--cache-dir=${join(this.folder, 'cache')}`]
    const run = promisify(execFile)(join(this.#binaries, 'kubectl'), [...own, ...args], {
      env: {},
      maxBuffer: Infinity
    })
    run.child.stdin!.on('error', () => {}).end(input)
    return (await run).stdout
  }

  /** Waits until `check` accepts the pod, and returns that pod. */
  waitForPod(key: string, check: (pod: Raw) => unknown): Promise<Raw> {
    return waitFor(`pod ${key} to pass ${check}`, async () => {
      const pod = await this.api.find('Pod', key)
      return pod && check(pod) && pod
    })
  }

  /** On the same port, with the same data. `apiServer.stop()` and `.start()` make a longer outage. */
  restartApiServer(): Promise<void> {
    return this.apiServer.restart()
  }

  /** In Prometheus text format. */
  schedulerMetrics(): Promise<string> {
    return this.#schedulerApi.request('GET', '/metrics')
  }

  /** A certificate that the API server accepts as this user. */
  clientCertificate(user: string, group?: string): Promise<KeyPair> {
    return issueClientCertificate(this.#site.credentials.authority, user, group)
  }

  /** Needs the option `audit`. */
  auditLog(): Raw[] {
    const lines = readFileSync(flags.auditLogPath(this.#site), 'utf8').split('\n')
    return lines.slice(0, -1).map((line) => JSON.parse(line))
  }

  /** Ends every program and removes the folder. Safe to call again. */
  async stop(): Promise<void> {
    this.kubelet.stop()
    await Promise.all([this.controllerManager.stop(), this.scheduler.stop(), this.apiServer.stop()])
    // etcd commits to its file only now and then, and a kept folder must hold everything.
    await this.etcd.stop(this.#site.options.etcdFolder ? 'SIGTERM' : 'SIGKILL')
    this.api.close()
    this.#schedulerApi.close()
    this.#release?.()
    this.#release = undefined
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop()
  }
}

async function prepareCluster(options: ClusterOptions): Promise<Cluster> {
  const binaries = controlPlaneFolder(options.version)
  const credentials = await createCredentials(options.users ?? [])
  const reserved = await Promise.all(Array.from({ length: 4 }, reservePort))
  const [etcd, etcdPeer, scheduler, apiServer] = reserved.map(({ port }) => port)
  const ports = { etcd, etcdPeer, scheduler, apiServer: options.port ?? apiServer }
  const { path: folder, remove } = scratchFolder()
  const site = { options, folder, kubeconfigPath: join(folder, 'kubeconfig'), credentials, ports }
  return new Cluster(site, binaries, () => {
    for (const port of reserved) port.release()
    remove()
  })
}

export async function startCluster(options: ClusterOptions): Promise<Cluster> {
  const cluster = await prepareCluster(options)
  try {
    await cluster.etcd.start()
    await cluster.apiServer.start()
    if (options.controllerManager !== false) await cluster.controllerManager.start()
    if (options.scheduler !== false) await cluster.scheduler.start()
    if (options.kubelet !== false) cluster.kubelet.start()
    return cluster
  } catch (error) {
    await cluster.stop()
    throw error
  }
}
