// npm prepares a Git dependency with an inner `npm install` in a temporary clone, and lets that
// inherit `--global`. The inner run then installs no packages, and instead puts a link to the clone
// in place of the folder that the outer run is about to fill.
//
// The repair has two parts. Here the link becomes a folder again. And package.json names one small
// package in `bundleDependencies`, because npm unpacks a package that has a bundle before it starts
// on its dependencies: otherwise they would be written while the folder is being swapped.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './folder.js'

/** @returns {void} */
function replaceLinkToClone() {
  const prefix = process.env.npm_config_global_prefix
  // Only the inner run has this variable. The link that `npm link` makes is wanted.
  if (!prefix || !process.env._PACOTE_NO_PREPARE_) return
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'berth')
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink()) return
  if (realpathSync(installed) !== realpathSync(root)) return
  unlinkSync(installed)
  mkdirSync(installed)
}

/**
 * Undoes the inner run's link, and keeps the same flags from the npm that set-up starts.
 * @returns {void}
 */
export function undoLeakedGlobal() {
  replaceLinkToClone()
  for (const flag of ['global', 'prefix', 'location'])
    Reflect.deleteProperty(process.env, `npm_config_${flag}`)
}
