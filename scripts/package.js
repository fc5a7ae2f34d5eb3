// `npm run package`: this system's installers, in dist/. Arguments go to electron-builder.
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { buildApp } from './tools/build.js'
import { exitWith, run } from './tools/command.js'
import { electronExecutable } from './tools/electron.js'
import { toolsFolder } from './tools/folder.js'
import { setUp } from './tools/packages.js'

/**
 * Where Electron cannot be downloaded, neither can the tools behind installers and archives.
 * @param {string} runtime
 * @param {string[]} given
 * @returns {string[]}
 */
function offlineFlags(runtime, given) {
  const version = readFileSync(join(runtime, 'version'), 'utf8').trim()
  const targets = given.includes('--dir') ? [] : ['--dir']
  return [`-c.electronDist=${runtime}`, `-c.electronVersion=${version}`, ...targets]
}

await exitWith(() => {
  setUp()
  buildApp()
  const given = process.argv.slice(2)
  const runtime = dirname(electronExecutable())
  const offline = runtime.startsWith(toolsFolder) ? offlineFlags(runtime, given) : []
  return run('electron-builder', ['--publish', 'never', ...offline, ...given])
})
