export * from './record.ts'
export * from './tracker.ts'
