// Sets the checkout up, then runs what its arguments name, if anything.
import { exitWith, run } from './tools/command.js'
import { setUp } from './tools/packages.js'

await exitWith(async () => {
  setUp()
  const [program, ...args] = process.argv.slice(2)
  return program ? run(program, args) : 0
})
