import { parentPort, workerData } from 'node:worker_threads'
import { listOnce } from '../../../electron/kube/index.ts'

parentPort!.postMessage((await listOnce({ source: workerData })).info.version)
