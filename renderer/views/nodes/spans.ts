import { DAY, HOUR } from '../../state/format.ts'

export const SPANS = [
  { value: HOUR, label: '1h' },
  { value: DAY, label: '24h' },
  { value: 7 * DAY, label: '7d' }
]
