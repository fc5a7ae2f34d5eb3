/**
 * `usage`: the call was wrong (exit 2). `not-found` and `unanswerable`: it was right, but has no
 * answer (exit 1). The message is for the user and names the cause.
 */
export type FailureCode = 'usage' | 'not-found' | 'unanswerable'

export class BerthError extends Error {
  readonly code: FailureCode

  constructor(code: FailureCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.name = 'BerthError'
    this.code = code
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
