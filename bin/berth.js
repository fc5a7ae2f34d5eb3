#!/usr/bin/env node
// Plain JavaScript that any Node can load, so that an old one gets advice instead of a crash.
import { existsSync } from 'node:fs'
import nodeModule from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { runToEnd } from './child.js'
import { NODE_NEEDED, nodeIsRecent } from './node-version.js'

const root = new URL('..', import.meta.url)

/** @returns {Promise<void>} */
async function runHere() {
  // The channel to a launcher closes if that is killed, and this process must not outlive it.
  if (process.env.BERTH_LAUNCHED) process.once('disconnect', () => process.kill(process.pid))
  delete process.env.BERTH_LAUNCHED
  process.channel?.unref()
  nodeModule.enableCompileCache()
  const source = new URL('electron/cli/main.ts', root)
  await import((existsSync(source) ? source : new URL('out/main/cli.js', root)).href)
}

/** @returns {Promise<number>} */
async function runOnFetchedNode() {
  const tools = process.env.BERTH_TOOLS_DIR ?? fileURLToPath(new URL('.tools', root))
  const node = join(tools, 'node', 'bin', 'node')
  if (!existsSync(node)) {
    const inCheckout = existsSync(new URL('scripts', root))
    console.error(inCheckout ? `${NODE_NEEDED} Or run: npm run setup` : NODE_NEEDED)
    return 1
  }
  return runToEnd(node, process.argv.slice(1), {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, BERTH_LAUNCHED: '1' }
  })
}

if (nodeIsRecent()) await runHere()
else process.exitCode = await runOnFetchedNode()
