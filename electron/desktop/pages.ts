// Serves the renderer from an origin of its own, and keeps every page on it.
import { readFile } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { app, protocol, session } from 'electron'
import { getMimeType } from 'hono/utils/mime'
import { CONTENT_SECURITY_POLICY } from '../content-policy.ts'
import { rendererFolder } from '../installation.ts'

const SCHEME = 'berth'
export const ORIGIN = `${SCHEME}://app`

async function servePage(request: Request): Promise<Response> {
  const path = join(rendererFolder, new URL(request.url).pathname)
  const body = path.startsWith(rendererFolder + sep) && (await readFile(path).catch(() => false))
  if (typeof body === 'boolean') return new Response(null, { status: 404 })
  return new Response(body, {
    headers: {
      'content-type': getMimeType(path) ?? 'application/octet-stream',
      'content-security-policy': CONTENT_SECURITY_POLICY
    }
  })
}

/** Must run before the app is ready. */
export function confinePages(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true } }
  ])
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault())
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  })
  app.once('ready', () => {
    const { defaultSession } = session
    const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write'
    defaultSession.setPermissionRequestHandler((_page, wanted, reply) => reply(allowed(wanted)))
    defaultSession.setPermissionCheckHandler((_page, wanted) => allowed(wanted))
    // The spell checker would download dictionaries.
    defaultSession.setSpellCheckerLanguages([])
    protocol.handle(SCHEME, servePage)
  })
}
