// Loaded on first use, since an import of each would add 10 to 30 ms to a command or a thread.
import { createRequire } from 'node:module'

const load = createRequire(import.meta.url)

export const http = (): typeof import('node:http') => load('node:http')
export const socks = (): typeof import('socks') => load('socks')
export const stringWidth = (): typeof import('string-width') => load('string-width')
export const wrapAnsi = (): typeof import('wrap-ansi') => load('wrap-ansi')
