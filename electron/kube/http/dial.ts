import { once } from 'node:events'
import type { IncomingMessage } from 'node:http'
import net from 'node:net'
import tls from 'node:tls'
import { hostOf, portOf } from '../config/address.ts'
import { trusting } from '../config/trust.ts'
import { cannotConnect, KubeFailure } from '../contract/failure.ts'
import { networkFailure } from './diagnose.ts'
import { http, socks } from '../../slow-libraries.ts'

export interface Route {
  readonly server: URL
  readonly proxy?: URL
  readonly ca?: string
  readonly cert?: string
  readonly key?: string
  readonly serverName?: string
  readonly insecure: boolean
  /** An API server closes an HTTP/2 connection after each anonymous request. */
  readonly anonymous?: boolean
}

const CONNECT_TIMEOUT = 10_000
const KEEP_ALIVE = 30_000

/** Parsing the system's authorities takes longer than a handshake, so it is done once. */
const contexts = new WeakMap<Route, tls.SecureContext>()
let proxyContext: tls.SecureContext | undefined

function contextFor(route: Route): tls.SecureContext {
  const { ca, cert, key, insecure } = route
  const context =
    contexts.get(route) ?? tls.createSecureContext({ cert, key, ...(!insecure && trusting(ca)) })
  contexts.set(route, context)
  return context
}

function startProxyTls(socket: net.Socket, proxy: URL, signal: AbortSignal): Promise<net.Socket> {
  proxyContext ??= tls.createSecureContext(trusting(undefined))
  return startTls(socket, hostOf(proxy), { secureContext: proxyContext }, signal)
}

async function opened<S extends net.Socket>(
  socket: S,
  event: string,
  signal: AbortSignal
): Promise<S> {
  // Whoever reads the socket later hears of its errors through the request or session.
  socket.on('error', () => undefined)
  try {
    await once(socket, event, { signal })
    return socket
  } catch (error) {
    socket.destroy()
    throw error
  }
}

function connectTcp(url: URL, signal: AbortSignal): Promise<net.Socket> {
  const options = { noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE }
  return opened(
    net.connect({ host: hostOf(url), port: portOf(url), ...options }),
    'connect',
    signal
  )
}

function startTls(
  socket: net.Socket,
  host: string,
  options: tls.ConnectionOptions,
  signal: AbortSignal
): Promise<tls.TLSSocket> {
  const servername = net.isIP(host) ? undefined : host
  return opened(tls.connect({ ...options, socket, host, servername }), 'secureConnect', signal)
}

async function httpTunnel(
  socket: net.Socket,
  proxy: URL,
  server: URL,
  signal: AbortSignal
): Promise<net.Socket> {
  const secure = proxy.protocol === 'https:'
  const carrier = secure ? await startProxyTls(socket, proxy, signal) : socket
  const host = `${server.hostname}:${portOf(server)}`
  const login = decodeURIComponent(`${proxy.username}:${proxy.password}`)
  const headers = {
    host,
    ...(proxy.username && {
      'proxy-authorization': `Basic ${Buffer.from(login).toString('base64')}`
    })
  }
  const connect = http().request({
    method: 'CONNECT',
    path: host,
    headers,
    createConnection: () => carrier
  })
  connect.on('error', () => undefined).end()
  const [answer] = (await once(connect, 'connect', { signal })) as [IncomingMessage]
  if (answer.statusCode === 200) return carrier
  throw cannotConnect(
    `The proxy ${proxy.host} would not connect to ${host} (${answer.statusCode}).`,
    answer.statusCode === 407
      ? "Put the proxy's user name and password in its URL."
      : 'Check proxy-url or HTTPS_PROXY, or exempt the server with NO_PROXY.'
  )
}

async function socksTunnel(socket: net.Socket, proxy: URL, server: URL): Promise<net.Socket> {
  const tunnel = await socks().SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    timeout: CONNECT_TIMEOUT,
    destination: { host: hostOf(server), port: portOf(server) },
    proxy: {
      host: hostOf(proxy),
      port: portOf(proxy),
      type: proxy.protocol.startsWith('socks4') ? 4 : 5,
      userId: decodeURIComponent(proxy.username) || undefined,
      password: decodeURIComponent(proxy.password) || undefined
    }
  })
  return tunnel.socket
}

/** A socket to the server, through its proxy and with TLS done. */
export async function dial(
  route: Route,
  protocols: string[],
  closed: AbortSignal
): Promise<net.Socket> {
  const { server, proxy } = route
  const signal = AbortSignal.any([closed, AbortSignal.timeout(CONNECT_TIMEOUT)])
  let peer = proxy ? `the proxy ${proxy.host}` : server.host
  let socket: net.Socket | undefined
  try {
    socket = await connectTcp(proxy ?? server, signal)
    if (proxy?.protocol.startsWith('socks')) socket = await socksTunnel(socket, proxy, server)
    else if (proxy) socket = await httpTunnel(socket, proxy, server, signal)
    peer = server.host
    if (server.protocol === 'http:') return socket
    const options = {
      secureContext: contextFor(route),
      rejectUnauthorized: !route.insecure,
      ALPNProtocols: protocols
    }
    return await startTls(socket, route.serverName ?? hostOf(server), options, signal)
  } catch (error) {
    socket?.destroy()
    throw error instanceof KubeFailure ? error : networkFailure(error, peer)
  }
}
