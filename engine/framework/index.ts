export type * from './decision.ts'
export type * from './failure.ts'
