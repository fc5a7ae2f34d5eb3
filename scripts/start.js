// `npm start`: sets the checkout up, builds it, and runs `berth` with the arguments given.
import { buildApp } from './tools/build.js'
import { exitWith, run } from './tools/command.js'
import { setUp } from './tools/packages.js'

await exitWith(async () => {
  setUp()
  buildApp()
  return run('bin/berth.js', process.argv.slice(2))
})
