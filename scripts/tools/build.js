import { spawnSync } from 'node:child_process'
import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root, SetupError } from './folder.js'

const stamp = join(root, 'out', '.built')

/** @returns {number} */
function newestSource() {
  const inFolders = ['engine', 'db', 'electron', 'renderer'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, withFileTypes: true }).map(
      // Not `join`, which would add 3 ms to every command.
      ({ parentPath, name }) => `${parentPath}/${name}`
    )
  )
  const paths = ['package-lock.json', 'electron.vite.config.ts'].map((name) => join(root, name))
  return Math.max(...[...inFolders, ...paths].map((path) => statSync(path).mtimeMs))
}

/** @returns {boolean} */
export function buildIsCurrent() {
  return (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) > newestSource()
}

/**
 * Builds `out/` unless it is newer than every source. Call `setUp` first.
 * @returns {void}
 */
export function buildApp() {
  if (buildIsCurrent()) return
  console.error('Building Berth')
  const build = spawnSync('electron-vite build --logLevel warn', {
    cwd: root,
    shell: true,
    stdio: ['ignore', 2, 2]
  })
  if (build.status !== 0) throw new SetupError('The build failed: see its output above.')
  writeFileSync(stamp, '')
}
