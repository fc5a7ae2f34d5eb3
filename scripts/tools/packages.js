import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { root, SetupError } from './folder.js'
import { suitableNode } from './node.js'

/** @returns {void} */
function installPackages() {
  const stamp = join(root, 'node_modules', '.berth-lock-hash')
  const wanted = createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return
  // No package needs an install script. `install` keeps what is there, which `ci` would delete.
  const command = existsSync(join(root, 'node_modules')) ? 'install --no-save' : 'ci'
  const npm = spawnSync(`npm ${command} --include=dev --ignore-scripts --loglevel=error`, {
    cwd: root,
    shell: true,
    stdio: ['ignore', 2, 2]
  })
  if (npm.status !== 0) throw new SetupError(`npm ${command} failed: see its output above.`)
  writeFileSync(stamp, wanted)
}

/**
 * Puts a suitable Node and the project's packages in place, and first on this process's PATH.
 * @returns {string} the Node executable
 */
export function setUp() {
  const node = suitableNode()
  const folders = [dirname(node), join(root, 'node_modules', '.bin'), process.env.PATH]
  process.env.PATH = folders.join(delimiter)
  installPackages()
  return node
}
