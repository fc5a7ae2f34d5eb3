// The worker that reads dumps and manifests, and holds the state that they describe.
import { workerData } from 'node:worker_threads'
import { replyOf, valueOf } from '../../api/reply.ts'
import { connect } from '../threads/thread.ts'
import { portToParent } from '../threads/worker.ts'
import { filesMoment, type FilesRequest } from './files-moment.ts'
import { holderOf } from './holder.ts'

const port = portToParent()
const read = await replyOf(() => filesMoment(workerData as FilesRequest))

const functions = {
  ...holderOf(() => valueOf(read)),
  read: () => replyOf(() => valueOf(read).coverage)
}

export type FilesFunctions = typeof functions

connect(port, functions)
