import type { ObjectLink } from '../../../electron/api/pods.ts'

export interface Piece {
  readonly text: string
  readonly object?: ObjectLink
}

/** Cuts a sentence at the whole words that name one of the objects. */
export function splitMentions(text: string, objects: readonly ObjectLink[]): Piece[] {
  const byName = new Map(
    objects.map((object) => [
      object.namespace ? `${object.namespace}/${object.name}` : object.name,
      object
    ])
  )
  const pieces: Piece[] = []
  let done = 0
  // A word runs through `=` and an inner `:`, so `pool=gpu` does not name a node called gpu.
  for (const { 0: word, index } of text.matchAll(/\w(?:[\w./=:-]*\w)?/g)) {
    const object = byName.get(word)
    if (!object) continue
    pieces.push({ text: text.slice(done, index) }, { text: word, object })
    done = index + word.length
  }
  return [...pieces, { text: text.slice(done) }]
}
