export type * from './decision.ts'
export type * from './failure.ts'
export { filterNodes, fitsOn, schedule } from './schedule.ts'
