import { workerData } from 'node:worker_threads'
import { listOnce } from '../../../electron/kube/index.ts'
import { connectToParent } from '../../../electron/service/threads/thread.ts'

connectToParent({ version: async () => (await listOnce({ source: workerData })).info.version })
