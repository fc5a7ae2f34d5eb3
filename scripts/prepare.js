// npm runs this before it packs Berth, and when it installs Berth from a Git address.
import { buildApp } from './tools/build.js'
import { exitWith } from './tools/command.js'
import { setUp } from './tools/packages.js'

// In a global install from Git, npm passes its flags on and the build's packages go missing.
for (const flag of ['global', 'prefix', 'location'])
  Reflect.deleteProperty(process.env, `npm_config_${flag}`)

await exitWith(async () => {
  setUp()
  buildApp()
  return 0
})
