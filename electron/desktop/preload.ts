import { contextBridge, ipcRenderer } from 'electron'
import type { Bridge, Notice } from '../api/index.ts'
import { NOTICE_CHANNEL, REQUEST_CHANNEL } from './channels.ts'

const bridge: Bridge = {
  request: (request) => ipcRenderer.invoke(REQUEST_CHANNEL, request),
  subscribe(listener) {
    const forward = (_event: unknown, notice: Notice): void => listener(notice)
    ipcRenderer.on(NOTICE_CHANNEL, forward)
    return () => ipcRenderer.off(NOTICE_CHANNEL, forward)
  }
}

contextBridge.exposeInMainWorld('berth', bridge)
