// npm runs this before it packs Berth, and when it installs Berth from a Git address.
import { buildApp } from './tools/build.js'
import { exitWith } from './tools/command.js'
import { undoLeakedGlobal } from './tools/git-install.js'
import { setUp } from './tools/packages.js'

await exitWith(async () => {
  undoLeakedGlobal()
  setUp()
  buildApp()
  return 0
})
