import type { Backend, Bridge } from '../../electron/api/index.ts'
import { overBridge } from './bridge.ts'
import { webBackend } from './web.ts'

declare global {
  interface Window {
    /** Put there by the preload script, so absent in a browser. */
    readonly berth?: Bridge
  }
}

export function connectBackend(): Backend {
  return window.berth ? overBridge(window.berth) : webBackend()
}
