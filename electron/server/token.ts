import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { BerthError } from '../../engine/errors.ts'

const SHORTEST = 16

export interface Token {
  readonly value: string
  /** Where it came from, which unlike the value may be logged. */
  readonly origin: string
}

function generatedFile(dataDir: string): string {
  const path = join(dataDir, 'token')
  if (!existsSync(path)) {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 })
    writeFileAtomic.sync(path, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600 })
  }
  return path
}

/** From a file, the environment or the data folder: never a flag, which `ps` would show. */
export function findToken(file: string | undefined, dataDir: string): Token {
  const fromEnvironment = file === undefined ? process.env.BERTH_TOKEN : undefined
  const origin = fromEnvironment === undefined ? (file ?? generatedFile(dataDir)) : 'BERTH_TOKEN'
  const value = (fromEnvironment ?? readFileSync(origin, 'utf8')).trim()
  if (value.length >= SHORTEST && /^[\x21-\x7e]+$/.test(value)) return { value, origin }
  throw new BerthError(
    'usage',
    `The token in ${origin} must be at least ${SHORTEST} ASCII characters, with no spaces.`
  )
}
