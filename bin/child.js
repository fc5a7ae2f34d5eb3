import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'

/** @type {NodeJS.Signals[]} */
const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGHUP']

/**
 * Runs a program in this process's place: same terminal, same signals.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>} its exit code, as a shell would give it
 */
export async function runToEnd(program, args, options) {
  const child = spawn(program, args, { stdio: 'inherit', ...options })
  /** @param {NodeJS.Signals} signal */
  const passOn = (signal) => child.kill(signal)
  for (const signal of PASSED_ON) process.on(signal, passOn)
  try {
    await once(child, 'exit')
    return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1)
  } finally {
    for (const signal of PASSED_ON) process.off(signal, passOn)
  }
}
