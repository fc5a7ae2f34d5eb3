// Errors lose their class between threads and processes, so they cross as values.
import { z } from 'zod'
import { BerthError, messageOf } from '../../engine/errors.ts'
import type { Reply } from './index.ts'

export async function replyOf<Value>(work: () => Value | Promise<Value>): Promise<Reply<Value>> {
  try {
    return { value: await work() }
  } catch (error) {
    const code = error instanceof BerthError ? error.code : 'unanswerable'
    return { error: { code, message: messageOf(error) } }
  }
}

export function valueOf<Value>(reply: Reply<Value>): Value {
  if ('error' in reply) throw new BerthError(reply.error.code, reply.error.message)
  return reply.value
}

export function checked<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown
): z.output<Schema> {
  const parsed = schema.safeParse(input)
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message
  )
  throw new BerthError('usage', faults.join('; '))
}
