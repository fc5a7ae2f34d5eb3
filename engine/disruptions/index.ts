export type { StoredDisruptions } from './cases.ts'
export type { Findings } from './casework.ts'
export * from './record.ts'
export * from './tracker.ts'
