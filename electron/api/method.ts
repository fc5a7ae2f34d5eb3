import type { z } from 'zod'

/** One method of the API: how its parameters are checked, and the type of its result. */
export interface Method<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  readonly params: Schema
  /** Slow enough to hold up recording, so it runs on the history thread even when asked live. */
  readonly heavy: boolean
  /** Carries the type only. */
  readonly result?: Result
}

/** `method<NodesPage>()(z.object({ … }))`: two calls, so that the schema's type is inferred. */
export function method<Result>(
  options: { heavy?: boolean } = {}
): <Schema extends z.ZodType>(params: Schema) => Method<Schema, Result> {
  return (params) => ({ params, heavy: options.heavy ?? false })
}

export type MethodTable = Readonly<Record<string, Method>>

/** What a caller passes. */
export type InputOf<M extends Method> = z.input<M['params']>
/** What a handler gets, with defaults filled in. */
export type ParamsOf<M extends Method> = z.output<M['params']>
export type ResultOf<M extends Method> = M extends Method<z.ZodType, infer Result> ? Result : never
