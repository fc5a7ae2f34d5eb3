// Forward proxies that lead every request to one loopback port, whatever it names.
import { once } from 'node:events'
import http from 'node:http'
import net from 'node:net'
import { listen, splice } from './proxy.ts'

export interface Tunnel extends Disposable {
  readonly port: number
  /** The destination and login of each request. */
  readonly asked: { target: string; login?: string }[]
}

export async function connectProxy(to: number, login?: string): Promise<Tunnel> {
  const asked: Tunnel['asked'] = []
  const server = http.createServer().on('connect', (request, socket: net.Socket) => {
    const given = request.headers['proxy-authorization']?.replace('Basic ', '')
    asked.push({ target: request.url!, login: given && atob(given) })
    if (login && given !== btoa(login)) return void socket.end('HTTP/1.1 407 No\r\n\r\n')
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    splice(socket, net.connect(to, '127.0.0.1'))
  })
  return { port: await listen(server), asked, [Symbol.dispose]: () => void server.close() }
}

/** RFC 1928, with the login of RFC 1929 and a destination given by name. */
export async function socksProxy(to: number): Promise<Tunnel> {
  const asked: Tunnel['asked'] = []
  const server = net.createServer(async (socket) => {
    const next = async (): Promise<Buffer> => (await once(socket, 'data'))[0]
    await next()
    socket.write(Buffer.from([5, 2]))
    const auth = await next()
    const login = `${auth.subarray(2, 2 + auth[1])}:${auth.subarray(3 + auth[1])}`
    socket.write(Buffer.from([1, 0]))
    const request = await next()
    const target = `${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`
    asked.push({ target, login })
    socket.write(Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]))
    splice(socket, net.connect(to, '127.0.0.1'))
  })
  return { port: await listen(server), asked, [Symbol.dispose]: () => void server.close() }
}
