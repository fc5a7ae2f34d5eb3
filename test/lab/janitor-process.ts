// Outlives the process that started it. Each line of input is the whole list of what that process
// has running; when the input ends, so has the process, and what was on the last list must go.
import { rmSync } from 'node:fs'
import { createInterface } from 'node:readline'

let left: { pids: number[]; folders: string[] } = { pids: [], folders: [] }
for await (const line of createInterface({ input: process.stdin })) left = JSON.parse(line)

for (const pid of left.pids) {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It has ended by itself.
  }
}
for (const folder of left.folders) rmSync(folder, { recursive: true, force: true, maxRetries: 10 })
