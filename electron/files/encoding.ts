import { refusal } from './limits.ts'

const NOT_TEXT: readonly (readonly [signature: readonly number[], cause: string])[] = [
  [[0x1f, 0x8b], 'this is a gzip archive. Unpack it first.'],
  [[0x50, 0x4b, 3, 4], 'this is a zip archive. Unpack it first.'],
  [[0x6b, 0x38, 0x73, 0], 'this is Kubernetes protobuf. Ask kubectl for -o json or -o yaml.'],
  [[0xff, 0xfe, 0, 0], 'this is UTF-32 text. Save it as UTF-8.'],
  [[0, 0], 'this is binary data or UTF-32 text, not JSON or YAML in UTF-8 or UTF-16.']
]

// JSON and YAML begin with an ASCII character, so a zero byte gives UTF-16 away without a mark.
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be'
  return 'utf-8'
}

/** The decoder for an input that begins with these bytes. It drops the byte-order mark. */
export function decoderFor(start: Uint8Array, name: string): InstanceType<typeof TextDecoder> {
  const found = NOT_TEXT.find(([signature]) => signature.every((byte, at) => start[at] === byte))
  if (found) throw refusal(name, found[1])
  return new TextDecoder(encodingOf(start))
}
