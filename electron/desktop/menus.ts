import { app, Menu, nativeImage, Tray, type MenuItemConstructorOptions } from 'electron'
import type { Backend } from '../api/index.ts'
import { iconPath } from '../installation.ts'
import { showWindow } from './window.ts'

export function installMenu(): void {
  const view: MenuItemConstructorOptions[] = [
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' }
  ]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      { label: 'View', submenu: view },
      { role: 'windowMenu' }
    ])
  )
}

/** Shows that recording goes on while the window is closed. */
export function installTray(backend: Backend): void {
  const size = process.platform === 'linux' ? 32 : 16
  const tray = new Tray(nativeImage.createFromPath(iconPath).resize({ width: size }))
  tray.on('click', () => void showWindow())
  let shown = ''
  const refresh = async (): Promise<void> => {
    const { clusters } = await backend.call('clusters', {})
    const watched = clusters.filter((each) => each.origin === 'context' && each.watched)
    const recording = watched.filter((each) => each.state === 'connected' && !each.notRecording)
    const status = `Recording ${recording.length} of ${watched.length} clusters`
    if (status === shown || tray.isDestroyed()) return
    shown = status
    tray.setToolTip(`Berth: ${status}`)
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: status, enabled: false },
        { label: 'Open Berth', click: () => void showWindow() },
        { label: 'Quit and stop recording', click: () => app.quit() }
      ])
    )
  }
  backend.subscribe((notice) => notice.type === 'clusters' && void refresh())
  void refresh()
}
