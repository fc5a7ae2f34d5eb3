/** Falls back on the copy event where the Clipboard API is absent (plain HTTP) or not permitted. */
export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text)
  } catch (cause) {
    const supply = (event: ClipboardEvent): void => {
      event.clipboardData?.setData('text/plain', text)
      event.preventDefault()
    }
    document.addEventListener('copy', supply)
    const copied = document.execCommand('copy')
    document.removeEventListener('copy', supply)
    if (!copied)
      throw new Error('The clipboard is not available. Select the text and copy it.', { cause })
  }
}
