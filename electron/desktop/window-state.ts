import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, screen, type BrowserWindow, type Rectangle } from 'electron'
import { z } from 'zod'

const windowState = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
  maximized: z.boolean()
})
type WindowState = z.infer<typeof windowState>

const statePath = (): string => join(app.getPath('userData'), 'window.json')

function isOnScreen({ x, y, width, height }: Rectangle): boolean {
  const area = screen.getDisplayMatching({ x, y, width, height }).workArea
  return (
    x < area.x + area.width && x + width > area.x && y < area.y + area.height && y + height > area.y
  )
}

/** Undefined on a first run, and when the display that it was on is gone. */
export function rememberedState(): WindowState | undefined {
  try {
    const state = windowState.parse(JSON.parse(readFileSync(statePath(), 'utf8')))
    return isOnScreen(state.bounds) ? state : undefined
  } catch {
    return undefined
  }
}

export function rememberState(window: BrowserWindow): void {
  const state: WindowState = { bounds: window.getNormalBounds(), maximized: window.isMaximized() }
  try {
    writeFileSync(statePath(), JSON.stringify(state), { mode: 0o600 })
  } catch {
    // A full disk must not keep the window from closing.
  }
}
