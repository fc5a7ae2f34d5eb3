import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { runToEnd } from '../../../bin/child.js'
import { listHistories } from '../../../db/index.ts'
import { BerthError } from '../../../engine/errors.ts'
import { installFolder, rendererFolder, runsFromSource, sampleFolder } from '../../installation.ts'
import { loadKubeconfig } from '../../kube/kubeconfig.ts'
import type { SourceFlags } from '../flags.ts'
import { tell } from '../print/answer.ts'
import { kubeconfigSource } from '../sources.ts'
import { pending } from './questions.ts'

async function summarizeInstead(flags: SourceFlags): Promise<void> {
  const berth = runsFromSource ? 'npm start --' : 'berth'
  tell('There is no display, so the window cannot open.')
  tell(`For the same views in a browser, run: ${berth} record --serve`)
  if (loadKubeconfig(kubeconfigSource(flags)).contexts.length > 0) {
    tell('This is what `berth pending` says:\n')
    return pending({ ...flags, output: 'text' })
  }
  for (const { context } of listHistories(sampleFolder)) {
    console.log(`\nSample cluster "${context}" (recorded; there is no kubeconfig):\n`)
    await pending({ context, history: true, dataDir: sampleFolder, output: 'text' })
  }
}

export async function openWindow(flags: SourceFlags): Promise<void> {
  const { hasDisplay, windowRuntime } = await import('../../../scripts/tools/electron.js')
  if (!hasDisplay()) return summarizeInstead(flags)
  if (!existsSync(join(rendererFolder, 'index.html'))) {
    throw new BerthError('unanswerable', 'The window is not built yet. Run: npm start')
  }
  // A wrong path is reported here, where the user is looking.
  loadKubeconfig(kubeconfigSource(flags))
  const passed = { kubeconfig: flags.kubeconfig, context: flags.context, 'data-dir': flags.dataDir }
  const args = Object.entries(passed).flatMap(([name, value]) =>
    value ? [`--${name}=${value}`] : []
  )
  // Chromium's own sandbox refuses to start as root.
  if (process.getuid?.() === 0) args.push('--no-sandbox')
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  process.exitCode = await runToEnd(windowRuntime(), [installFolder, ...args], { env })
}
