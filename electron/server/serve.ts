import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { isIPv6, type AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { BerthError, messageOf } from '../../engine/errors.ts'
import type { Service } from '../service/service.ts'
import { routes, type RouteOptions } from './routes.ts'

export interface ServeOptions extends RouteOptions {
  readonly host: string
  readonly port: number
  /** Paths of PEM files. */
  readonly tls?: { readonly cert: string; readonly key: string }
}

export interface Serving {
  readonly url: string
  close(): void
}

export async function serve(service: Service, options: ServeOptions): Promise<Serving> {
  const { host, port, tls } = options
  const listener = getRequestListener(routes(service, options).fetch, {
    overrideGlobalObjects: false
  })
  try {
    const server = tls
      ? createSecureServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) }, listener)
      : createServer(listener)
    await once(server.listen(port, host), 'listening')
    const bound = (server.address() as AddressInfo).port
    return {
      url: `${tls ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${bound}`,
      close: () => server.close().closeAllConnections()
    }
  } catch (error) {
    throw new BerthError('unanswerable', `Cannot serve on ${host}:${port}: ${messageOf(error)}`)
  }
}
