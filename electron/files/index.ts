import { Assembler, type Assembled } from '../../engine/manifests/assemble.ts'
import type { Entry } from '../../engine/manifests/entry.ts'
import { checkKubeVersion } from '../../engine/manifests/version.ts'
import { fragmentsOf } from './documents.ts'
import { ObjectReader } from './objects.ts'
import { fragmentsIn, rethrowFor, sourcesAt } from './sources.ts'

export { parseDocuments } from './documents.ts'

export interface ReadOptions {
  readonly kubeVersion?: string
  /** For manifests that name none. */
  readonly namespace?: string
}

/** The cluster that dumps and manifests describe. A path may be a folder, or `-` for stdin. */
export async function readObjects(
  paths: readonly string[],
  { kubeVersion, namespace }: ReadOptions = {}
): Promise<Assembled> {
  if (kubeVersion !== undefined) checkKubeVersion(kubeVersion)
  const assembler = new Assembler()
  for (const path of new Set(paths)) {
    try {
      for (const source of await sourcesAt(path)) {
        const reader = new ObjectReader(source.name, assembler, namespace)
        for await (const fragment of fragmentsIn(source)) reader.read(fragment)
        reader.end()
      }
    } catch (error) {
      rethrowFor(path, error)
    }
  }
  return assembler.finish(kubeVersion)
}

/** The checked objects of a pasted manifest, with no defaults applied yet. */
export function readManifest(text: string, name: string): { entries: Entry[]; warnings: string[] } {
  const entries: Entry[] = []
  const warnings: string[] = []
  const reader = new ObjectReader(name, {
    add: (entry) => entries.push(entry),
    warn: (warning) => warnings.push(warning)
  })
  for (const fragment of fragmentsOf(text, name)) reader.read(fragment)
  reader.end()
  return { entries, warnings }
}
