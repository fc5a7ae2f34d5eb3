import type { MessageReason, ParsedMessage } from '../../api/pods.ts'
import { paint, paragraph, table } from './terminal.ts'

function reasonTable(reasons: readonly MessageReason[], counting: string): string[] {
  if (reasons.length === 0) return []
  return [
    table<MessageReason>(
      [
        { title: counting, cell: ({ count }) => count, alignRight: true },
        { title: 'plugin', cell: ({ plugin }) => plugin },
        { title: 'reason', cell: ({ text }) => text }
      ],
      reasons
    )
  ]
}

function preemptionLines({ preemption }: ParsedMessage): string[] {
  if (!preemption) return []
  if (preemption.reasons.length === 0) return [paragraph(`Preemption: ${preemption.text}`)]
  return ['Preemption found no node:', ...reasonTable(preemption.reasons, 'nodes')]
}

function messageText(message: ParsedMessage): string {
  const { nodes, reasons, nodeGroups, notes, text } = message
  const title = nodes === null ? text.trim() : `No node fits, of ${nodes}.`
  return [
    paint('bold', paragraph(title)),
    ...reasonTable(reasons, 'nodes'),
    ...reasonTable(nodeGroups, 'groups'),
    ...preemptionLines(message),
    ...notes.map((note) => paragraph(`- ${note}`))
  ].join('\n')
}

export function printMessage(messages: readonly ParsedMessage[]): string {
  return messages.map(messageText).join('\n\n') || 'No message was given.'
}
