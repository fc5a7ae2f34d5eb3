import { randomInt } from 'node:crypto'
import { createSocket, type Socket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:net'

// Below the ephemeral range, so that no outgoing connection takes a port during a restart.
const FIRST_PORT = 20_000
const LAST_PORT = 32_000

export interface ReservedPort {
  readonly port: number
  release(): void
}

/**
 * A free loopback TCP port that no other lab will pick. The UDP port of the same number is the
 * lock: the system hands it to one process only, and takes it back however that process ends.
 */
export async function reservePort(): Promise<ReservedPort> {
  for (let attempt = 0; attempt < 200; attempt++) {
    const port = randomInt(FIRST_PORT, LAST_PORT)
    const lock = createSocket('udp4').unref()
    if ((await takeLock(lock, port)) && (await isFree(port))) {
      return { port, release: () => lock.close() }
    }
    lock.close()
  }
  throw new Error(`No free loopback port between ${FIRST_PORT} and ${LAST_PORT}.`)
}

function takeLock(lock: Socket, port: number): Promise<boolean> {
  return isListening(lock.bind({ port, address: '127.0.0.1', exclusive: true }))
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1')
  if (!(await isListening(server))) return false
  await once(server.close(), 'close')
  return true
}

function isListening(socket: NodeJS.EventEmitter): Promise<boolean> {
  return once(socket, 'listening').then(
    () => true,
    () => false
  )
}
