// Runs the real command line, cut off from the user's own kubeconfig and data.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { root } from '../../scripts/tools/folder.js'
import { endWithThisProcess, scratchFolder, waitFor } from '../lab/index.ts'

export const BERTH = join(root, 'bin', 'berth.js')

export function isolatedEnvironment(more = {}) {
  const home = scratchFolder().path
  return {
    ...process.env,
    HOME: home,
    XDG_CONFIG_HOME: join(home, 'config'),
    XDG_CACHE_HOME: join(home, 'cache'),
    KUBECONFIG: join(home, 'no-kubeconfig'),
    BERTH_DATA_DIR: join(home, 'data'),
    KUBERNETES_SERVICE_HOST: undefined,
    BERTH_TOKEN: undefined,
    DISPLAY: undefined,
    WAYLAND_DISPLAY: undefined,
    FORCE_COLOR: undefined,
    ...more
  }
}

/** `command` stands in for `node bin/berth.js`. */
export function startBerth(
  args,
  { env = {}, input = '', command = [process.execPath, BERTH], cwd = root } = {}
) {
  const child = spawn(command[0], [...command.slice(1), ...args], {
    env: isolatedEnvironment(env),
    cwd
  })
  endWithThisProcess(child)
  const run = { child, stdout: '', stderr: '', code: undefined }
  child.stdout.setEncoding('utf8').on('data', (text) => (run.stdout += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (run.stderr += text))
  child.stdin.on('error', () => undefined).end(input)
  const ended = once(child, 'close').then(([code]) => {
    run.code = code
  })
  const until = (what, find) =>
    waitFor(`berth to ${what}`, () => {
      const found = find()
      if (!found && run.code !== undefined)
        throw new Error(`berth ended:\n${run.stdout}${run.stderr}`)
      return found
    })
  const printed = (pattern, stream = 'stdout') =>
    until(`print ${pattern}`, () => pattern.exec(run[stream]))
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal)
    await ended
    return run.code
  }
  return Object.assign(run, { ended, until, printed, stop })
}

/** Gives `{code, stdout, stderr}`. */
export async function berth(args, options = {}) {
  const run = startBerth(args, options)
  await run.ended
  return run
}

/** Gives `{items, coverage, warnings}`, and fails unless the command answers. */
export async function berthJson(args, options = {}) {
  const { code, stdout, stderr } = await berth([...args, '-o', 'json'], options)
  if (code !== 0) throw new Error(`berth ${args.join(' ')} exited with ${code}: ${stderr}`)
  return JSON.parse(stdout)
}

/** `berth record`, once each context's first lists are stored. */
export async function startRecorder({ kubeconfig, dataDir, contexts = [], args = [], ...options }) {
  const named = contexts.flatMap((context) => ['--context', context])
  const run = startBerth(
    ['record', '--kubeconfig', kubeconfig, '--data-dir', dataDir, ...named, ...args],
    options
  )
  const recording = () => run.stdout.split(': recording ').length - 1
  await run.until('record every context', () => recording() >= Math.max(1, contexts.length))
  return run
}

/** The address that `berth record --serve` took. */
export async function servedAt(recorder) {
  return (await recorder.printed(/ serving (\S+)/))[1]
}
