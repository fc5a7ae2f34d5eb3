import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { app, dialog, ipcMain, nativeTheme, powerMonitor } from 'electron'
import { messageOf } from '../../engine/errors.ts'
import { dataFolder } from '../installation.ts'
import { loginShellEnvironment } from '../kube/login-shell.ts'
import { Service } from '../service/service.ts'
import { REQUEST_CHANNEL } from './channels.ts'
import { nativeFilePicker } from './dialogs.ts'
import { installMenu, installTray } from './menus.ts'
import { notifyUntilQuit } from './notifications.ts'
import { confinePages, ORIGIN } from './pages.ts'
import { sendNotice, showWindow } from './window.ts'

// Not strict, since Chromium's own switches are among the arguments.
const flags = parseArgs({
  args: process.argv.slice(1),
  options: {
    kubeconfig: { type: 'string' },
    'data-dir': { type: 'string' },
    context: { type: 'string' }
  },
  strict: false
}).values as Record<string, string | undefined>

const dataDir = dataFolder(flags['data-dir'])

function connectWindow(service: Service): void {
  ipcMain.handle(REQUEST_CHANNEL, ({ senderFrame }, request: unknown) => {
    if (senderFrame?.origin !== ORIGIN) throw new Error("Only Berth's own page may ask.")
    return service.handle(request)
  })
  const followTheme = (): void =>
    void (nativeTheme.themeSource = service.fleet.settings.preferences.theme)
  followTheme()
  service.subscribe((notice) => {
    if (notice.type === 'clusters') followTheme()
    sendNotice(notice)
  })
}

/** Berth was started again while it runs, and that launch has handed over its flags. */
async function takeOver(service: Service, { kubeconfig, context }: typeof flags): Promise<void> {
  await showWindow()
  try {
    if (kubeconfig && kubeconfig !== flags.kubeconfig) {
      throw new Error(`It runs with another kubeconfig. Quit it first to use ${kubeconfig}.`)
    }
    if (context) await service.call('watch', { cluster: context, watched: true })
  } catch (error) {
    await dialog.showMessageBox({ message: 'Berth is already running.', detail: messageOf(error) })
  }
}

function followLifecycle(service: Service): void {
  app.on(
    'second-instance',
    (_event, _argv, _folder, given) => void takeOver(service, given as typeof flags)
  )
  app.on('activate', () => void showWindow())
  app.on('window-all-closed', () => {
    const { settings, contexts } = service.fleet
    if (!settings.preferences.keepRecording || contexts.watched.size === 0) app.quit()
  })
  app.once('will-quit', (event) => {
    event.preventDefault()
    void service.close().finally(() => app.exit())
  })
  powerMonitor.on('resume', () => {
    for (const { supervisor } of service.fleet.contexts.watched.values()) {
      void supervisor.thread?.remote.wake.asEvent()
    }
  })
}

async function start(): Promise<void> {
  const [env] = await Promise.all([loginShellEnvironment(process.env), app.whenReady()])
  const source = { path: flags.kubeconfig, env: { ...env } }
  const service = new Service({ dataDir, source, picker: nativeFilePicker })
  connectWindow(service)
  followLifecycle(service)
  if (flags.context) await service.call('watch', { cluster: flags.context, watched: true })
  installMenu()
  installTray(service)
  void notifyUntilQuit(service)
  await showWindow()
}

/** A data folder that cannot be written leaves Chromium's files in their usual place. */
function keepBrowserFilesWithHistory(): void {
  try {
    const folder = join(dataDir, 'desktop')
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    app.setPath('userData', folder)
  } catch (error) {
    console.error(messageOf(error))
  }
}

keepBrowserFilesWithHistory()
if (app.requestSingleInstanceLock({ ...flags })) {
  confinePages()
  start().catch((error: unknown) => {
    console.error(messageOf(error))
    dialog.showErrorBox('Berth cannot start', messageOf(error))
    app.exit(1)
  })
} else {
  app.quit()
}
