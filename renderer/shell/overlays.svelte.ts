/** Which of the shell's dialogs is open. */
export const overlays = $state<{ open?: 'palette' | 'shortcuts' | 'time' }>({})

export function closeOverlay(): void {
  overlays.open = undefined
}
