/** Each has a `tone-*` class in styles/tokens.css. */
export type Tone = 'neutral' | 'info' | 'ok' | 'warn' | 'bad' | 'violet'
