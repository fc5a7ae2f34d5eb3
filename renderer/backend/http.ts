import { EventSourceParserStream } from 'eventsource-parser/stream'
import type { Bridge, Notice, Reply, Request } from '../../electron/api/index.ts'

const TOKEN_KEY = 'berth-token'
const RECONNECT_DELAY = 2000

/** The recorder's link carries its token after `#token=`, which a browser never sends. */
function takeToken(): string {
  const given = /^#token=(.+)$/.exec(location.hash)?.[1]
  if (given) {
    sessionStorage.setItem(TOKEN_KEY, decodeURIComponent(given))
    history.replaceState(null, '', location.pathname)
  }
  return sessionStorage.getItem(TOKEN_KEY) ?? ''
}

// Taken as the page loads, before the router reads the address.
const headers = { authorization: `Bearer ${takeToken()}`, 'content-type': 'application/json' }

export function fetchApi(path: string, init: RequestInit = {}): Promise<Response> {
  return fetch(`api/v1/${path}`, { ...init, headers })
}

async function request(sent: Request): Promise<Reply> {
  const path = 'call' in sent ? `calls/${sent.call}` : `questions/${sent.question}`
  try {
    const response = await fetchApi(path, { method: 'POST', body: JSON.stringify(sent) })
    return (await response.json()) as Reply
  } catch {
    const message = `The recorder at ${location.host} does not answer. Check that it is running.`
    return { error: { code: 'unanswerable', message } }
  }
}

async function readNotices(listener: (notice: Notice) => void, signal: AbortSignal): Promise<void> {
  const { ok, body } = await fetchApi('notices', { signal })
  if (!ok || !body) return
  const events = body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader()
  for (let next = await events.read(); !next.done; next = await events.read()) {
    listener(JSON.parse(next.value.data) as Notice)
  }
}

function subscribe(listener: (notice: Notice) => void): () => void {
  const stop = new AbortController()
  const listen = async (): Promise<void> => {
    while (!stop.signal.aborted) {
      await readNotices(listener, stop.signal).catch(() => undefined)
      // Asking again is what shows the user that the recorder is gone.
      if (!stop.signal.aborted) listener({ type: 'clusters' })
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_DELAY))
    }
  }
  void listen()
  return () => stop.abort()
}

export const httpBridge: Bridge = { request, subscribe }
