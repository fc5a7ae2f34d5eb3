import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { condaPrograms, hasMicromamba } from './conda.js'
import { SetupError, toolsFolder } from './folder.js'
import { nodeIsRecent, NODE_NEEDED } from '../../bin/node-version.js'

/**
 * A Node that Berth runs on: this one where it serves, else conda-forge's.
 * @returns {string} the executable
 */
export function suitableNode() {
  if (nodeIsRecent()) return process.execPath
  const installable = process.platform !== 'win32' && hasMicromamba()
  if (!installable && !existsSync(join(toolsFolder, 'node'))) {
    throw new SetupError(`${NODE_NEEDED} Or install micromamba, and set-up fetches one for itself.`)
  }
  return join(condaPrograms('node', ['nodejs=24']), 'node')
}
