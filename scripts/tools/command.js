import { runToEnd } from '../../bin/child.js'
import { root, SetupError } from './folder.js'

/**
 * Runs a script of the project, or a program of one of its packages, after `setUp`.
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<number>} its exit code
 */
export function run(program, args = []) {
  if (/\.[jt]s$/.test(program)) return runToEnd('node', [program, ...args], { cwd: root })
  // On Windows a package's program is a batch file.
  return runToEnd(program, args, { cwd: root, shell: process.platform === 'win32' })
}

/**
 * @param {() => Promise<number>} main
 * @returns {Promise<void>}
 */
export async function exitWith(main) {
  try {
    process.exitCode = await main()
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    console.error(error.message)
    process.exitCode = 1
  }
}
