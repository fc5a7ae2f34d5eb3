// Exit handlers do not run after SIGKILL or a native crash, so cleaning up is another process's job.
import { spawn, type ChildProcess } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const pids = new Set<number>()
const folders = new Set<string>()
let janitor: ChildProcess | undefined

function tellJanitor(): void {
  if (!janitor) {
    janitor = spawn(process.execPath, [join(import.meta.dirname, 'janitor-process.ts')], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore']
    })
    janitor.unref()
    ;(janitor.stdin as Socket).unref()
  }
  janitor.stdin!.write(`${JSON.stringify({ pids: [...pids], folders: [...folders] })}\n`)
}

/** Ends `child` when this process ends, however it does. */
export function endWithThisProcess(child: ChildProcess): void {
  const { pid } = child
  if (pid === undefined) return
  pids.add(pid)
  tellJanitor()
  child.once('exit', () => {
    pids.delete(pid)
    tellJanitor()
  })
}

/** A new folder that lasts until `remove()`, or until this process ends. */
export function scratchFolder(): { path: string; remove(): void } {
  const path = mkdtempSync(join(tmpdir(), 'berth-lab-'))
  folders.add(path)
  tellJanitor()
  return {
    path,
    remove() {
      rmSync(path, { recursive: true, force: true, maxRetries: 10 })
      folders.delete(path)
      tellJanitor()
    }
  }
}
