import { createHash, timingSafeEqual } from 'node:crypto'
import { isIP } from 'node:net'
import type { Context, MiddlewareHandler } from 'hono'
import type { ContentfulStatusCode } from 'hono/utils/http-status'

export function refuse(context: Context, status: ContentfulStatusCode, message: string): Response {
  return context.json({ error: { code: 'usage', message } }, status)
}

/**
 * Keeps other sites' pages out. They can reach this server only under a name of their own (DNS
 * rebinding), or with their own Origin. An IP address cannot be rebound, so any is allowed.
 */
export function ownSiteOnly(allowedHosts: readonly string[]): MiddlewareHandler {
  const names = ['localhost', ...allowedHosts.map((name) => name.toLowerCase())]
  return async (context, next) => {
    const host = context.req.header('host')?.toLowerCase() ?? ''
    const name = URL.parse(`http://${host}`)?.hostname.replace(/^\[|\]$/g, '') ?? ''
    if (!isIP(name) && !names.includes(name)) {
      return refuse(
        context,
        403,
        'This host name is not allowed. Start the recorder with --allow-host.'
      )
    }
    const origin = context.req.header('origin')
    if (origin !== undefined && URL.parse(origin)?.host !== host) {
      return refuse(context, 403, 'Requests from other sites are not allowed.')
    }
    return next()
  }
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest()

export function tokenRequired(token: string): MiddlewareHandler {
  const expected = digest(`Bearer ${token}`)
  return async (context, next) => {
    if (timingSafeEqual(digest(context.req.header('authorization') ?? ''), expected)) return next()
    context.header('www-authenticate', 'Bearer')
    const advice = "In a browser, end the recorder's address with #token= and its token."
    return refuse(context, 401, `The recorder's token is missing or wrong. ${advice}`)
  }
}
