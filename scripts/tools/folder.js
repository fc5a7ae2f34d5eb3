import { mkdirSync, mkdtempSync, renameSync, rmSync, existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

export const inCheckout = existsSync(join(root, 'electron.vite.config.ts'))

/** Where set-up keeps what it fetches: a folder that Git ignores, or the user's cache once installed. */
export const toolsFolder =
  process.env.BERTH_TOOLS_DIR ??
  (inCheckout
    ? join(root, '.tools')
    : (await import('env-paths')).default('berth', { suffix: '' }).cache)

/** Something that set-up cannot provide. The message says what to install. */
export class SetupError extends Error {}

/**
 * Fills `target` by way of a scratch folder, so that a cut-off or parallel run never leaves half.
 * @param {string} target
 * @param {(scratch: string) => string} fill returns the finished folder, inside `scratch`
 * @returns {void}
 */
export function installOnce(target, fill) {
  if (existsSync(target)) return
  mkdirSync(dirname(target), { recursive: true })
  const scratch = mkdtempSync(`${target}.partial-`)
  try {
    renameSync(fill(scratch), target)
  } catch (error) {
    if (!existsSync(target)) throw error
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
