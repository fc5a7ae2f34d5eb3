import type { Explanation, ObjectLink } from '../../../electron/api/pods.ts'
import { podName } from '../../state/links.ts'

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

export function nodesNamed(names: readonly (string | null | undefined)[]): ObjectLink[] {
  return names.flatMap((name) => (name ? [{ kind: 'Node', namespace: '', name }] : []))
}

/** Everything that an explanation's sentences may name. */
export function objectsIn({ grid, ranking, observed, preemption }: Explanation): ObjectLink[] {
  return [
    ...nodesNamed([observed.node, observed.nominatedNode, preemption?.node]),
    ...nodesNamed(ranking.nodes.map(({ name }) => name)),
    ...grid.rows.flatMap((row) => [
      ...nodesNamed(row.nodes),
      ...row.failures.flatMap(({ objects }) => objects)
    ]),
    ...(preemption?.victims ?? []).map((victim) => ({
      kind: 'Pod',
      ...podName(victim),
      uid: undefined
    }))
  ]
}
