// Which folders may import which. A folder imports only from earlier tiers, and never a file that
// lies loose in its parent, so no cycle of folders can form. The linter enforces it.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './tools/folder.js'

/** By parent folder. Within a tier, names are separated by spaces. */
const TIERS = {
  engine: [
    'errors.ts',
    'cluster',
    'scheduler disruptions',
    'manifests diagnosis',
    'replay simulation addons learning',
    'remedies',
    'answers'
  ],
  'engine/cluster': [
    'values',
    'checks',
    'kinds versions',
    'resources selectors',
    'snapshot words',
    'devices',
    'facts'
  ],
  'engine/scheduler': ['profiles', 'contract', 'plugins', 'messages framework', 'preemption'],
  'engine/scheduler/plugins': ['devices pod-affinity spread volumes'],
  'engine/simulation': ['contract', 'world', 'admission scheduling', 'controllers', 'steps'],
  'engine/disruptions': ['records', 'evidence', 'tracker report'],
  'engine/answers': [
    'causes',
    'explain capacity life profiles risks',
    'queue whatif',
    'compare spells',
    'report'
  ],
  db: ['file', 'codec', 'tables', 'log'],
  electron: [
    'backoff.ts installation.ts content-policy.ts slow-libraries.ts',
    'api',
    'files',
    'kube',
    'service',
    'server',
    'cli',
    'desktop'
  ],
  'electron/kube': ['contract', 'config', 'auth', 'protobuf', 'http', 'watch'],
  'electron/service': ['threads', 'questions', 'moments', 'recording', 'sources', 'fleet'],
  'electron/cli': ['print', 'options', 'mcp', 'commands']
}

/** @typedef {{target: string, from: string, except: string[], message: string}} Zone */

/**
 * @param {string} parent
 * @param {string[][]} tiers
 * @returns {Zone[]}
 */
function zonesIn(parent, tiers) {
  const folders = readdirSync(join(root, parent), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
  return folders.map((folder) => {
    const tier = tiers.findIndex((names) => names.includes(folder))
    if (tier < 0) throw new Error(`${parent}/${folder} has no tier: add it to scripts/tiers.js.`)
    return {
      target: `${parent}/${folder}`,
      from: parent,
      except: [folder, ...tiers.slice(0, tier).flat()].map((name) => `./${name}`),
      message: `${parent}/${folder} imports only from lower tiers: see scripts/tiers.js.`
    }
  })
}

/** For the rule `import-x/no-restricted-paths`. */
export const tierZones = Object.entries(TIERS).flatMap(([parent, tiers]) =>
  zonesIn(
    parent,
    tiers.map((names) => names.split(' '))
  )
)
