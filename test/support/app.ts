// Real Electron under its own virtual display. It runs the build in out/.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { _electron, chromium } from 'playwright-core'
import { electronExecutable } from '../../scripts/tools/electron.js'
import { root } from '../../scripts/tools/folder.js'
import { chromiumExecutable } from '../../scripts/tools/system.js'
import { endWithThisProcess, scratchFolder, waitFor } from '../lab/index.ts'
import { isolatedEnvironment, startBerth } from './berth.ts'

const PATIENCE = 60_000
const QUIET = ['--disable-gpu', '--disable-background-networking', '--disable-component-update']

export async function startDisplay() {
  if (process.platform !== 'linux') return { name: undefined, stop: () => undefined }
  const args = ['-displayfd', '3', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp']
  const xvfb = spawn('Xvfb', args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] })
  endWithThisProcess(xvfb)
  const [number] = await once(xvfb.stdio[3], 'data')
  return { name: `:${String(number).trim()}`, stop: () => void xvfb.kill() }
}

/** Collects what a user would never see but a test must: exceptions and refused content. */
function pageErrors(page) {
  const errors = []
  page.setDefaultTimeout(PATIENCE)
  page.on('pageerror', (error) => errors.push(String(error.stack ?? error)))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  return errors
}

/**
 * With no `kubeconfig` it shows the sample. `app` is the folder of another build or install.
 * Gives `{electron, page, errors, dataDir, resize, screenshot, close}`.
 */
export async function launchApp({
  kubeconfig,
  dataDir = scratchFolder().path,
  env = {},
  app
} = {}) {
  const display = await startDisplay()
  const electron = await _electron.launch({
    executablePath: electronExecutable(),
    args: [
      app ?? process.env.BERTH_TEST_APP ?? root,
      `--data-dir=${dataDir}`,
      ...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : []),
      ...QUIET
    ],
    chromiumSandbox: process.getuid?.() !== 0,
    colorScheme: null,
    env: isolatedEnvironment({ DISPLAY: display.name, ELECTRON_RUN_AS_NODE: undefined, ...env }),
    timeout: PATIENCE
  })
  endWithThisProcess(electron.process())
  const page = await electron.firstWindow({ timeout: PATIENCE })
  return {
    electron,
    page,
    dataDir,
    errors: pageErrors(page),
    resize: (width, height) => page.setViewportSize({ width, height }),
    screenshot: (name) => page.screenshot({ path: join(root, 'test-results', `${name}.png`) }),
    async close() {
      await electron.close()
      display.stop()
    }
  }
}

/**
 * Drives a program that opens Berth's window, through the page alone: the packaged app's fuses
 * shut the way into its main process. `command` ends where Chromium's switches may follow.
 */
export async function attachToWindow(command, { env = {}, cwd = scratchFolder().path } = {}) {
  const display = await startDisplay()
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  const switches = ['--remote-debugging-port=0', ...QUIET, ...asRoot]
  const run = startBerth(switches, { command, cwd, env: { DISPLAY: display.name, ...env } })
  const [address] = await run.printed(/ws:\/\/127\S+/, 'stderr')
  const [context] = (await chromium.connectOverCDP(address)).contexts()
  const page = await waitFor('the window', () => context.pages()[0])
  return {
    page,
    errors: pageErrors(page),
    async close() {
      await run.stop()
      display.stop()
    }
  }
}

/** A page of Chromium, for the views that a recorder serves. */
export async function openBrowser(url) {
  const browser = await chromium.launch({ executablePath: chromiumExecutable(), args: QUIET })
  const page = await browser.newPage()
  const errors = pageErrors(page)
  await page.goto(url)
  return { page, errors, close: () => browser.close() }
}
