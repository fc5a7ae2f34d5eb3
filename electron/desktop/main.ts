import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, dialog, ipcMain, nativeTheme, powerMonitor } from 'electron'
import { messageOf } from '../../engine/errors.ts'
import { loginShellEnvironment } from '../kube/login-shell.ts'
import { Service } from '../service/service.ts'
import { threadsHaveLoaded } from '../service/threads/worker.ts'
import { DROP_CHANNEL } from './channels.ts'
import { nativeFilePicker } from './dialogs.ts'
import { dataDir, flags } from './launch-flags.ts'
import { openLink } from './links.ts'
import { installMenu, installTray } from './menus.ts'
import { notifyUntilQuit } from './notifications.ts'
import { openInWindow } from './opening.ts'
import { confinePages, ORIGIN } from './pages.ts'
import { answerRequests } from './requests.ts'
import { sendNotice, showWindow } from './window.ts'

function connectWindow(service: Service): void {
  answerRequests(service)
  ipcMain.on(DROP_CHANNEL, ({ senderFrame }, dropped: string[]) => {
    // What is dragged out of a browser or a mail has no path.
    const paths = dropped.filter(Boolean)
    if (senderFrame?.origin !== ORIGIN) return
    if (paths.length > 0) void openInWindow(service, { paths })
    else sendNotice({ type: 'failure', text: 'Save this as a file, and drop that.' })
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
async function takeOver(
  service: Service,
  { kubeconfig, context, files, link }: typeof flags
): Promise<void> {
  await showWindow()
  try {
    if (kubeconfig && kubeconfig !== flags.kubeconfig) {
      throw new Error(`It runs with another kubeconfig. Quit it first to use ${kubeconfig}.`)
    }
    if (context) await service.call('watch', { cluster: context, watched: true })
    if (files.paths.length > 0) await openInWindow(service, files)
    if (link) await openLink(service, link)
  } catch (error) {
    await dialog.showMessageBox({ message: 'Berth is already running.', detail: messageOf(error) })
  }
}

function followLifecycle(service: Service): void {
  app.on(
    'second-instance',
    (_event, _argv, _folder, theirs) => void takeOver(service, theirs as typeof flags)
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

async function start(): Promise<Service> {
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
  if (flags.files.paths.length > 0) await openInWindow(service, flags.files)
  if (flags.link) void openLink(service, flags.link)
  return service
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
  const started = start()
  // macOS hands a link over in this way, also the one that Berth was started for.
  app.on('open-url', (event, link) => {
    event.preventDefault()
    void started.then((service) => openLink(service, link))
  })
  started.catch((error: unknown) => {
    console.error(messageOf(error))
    dialog.showErrorBox('Berth cannot start', messageOf(error))
    void threadsHaveLoaded().then(() => app.exit(1))
  })
} else {
  app.quit()
}
