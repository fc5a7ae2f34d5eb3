const NEEDS_NO_QUOTES = /^[\w@%+:,./-][\w@%+=:,./-]*$/

/** One word for a POSIX shell, whatever it holds. */
export function quote(word: string): string {
  return NEEDS_NO_QUOTES.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** Which cluster a command is for, so that pasting it cannot change another one. */
export interface KubectlTarget {
  readonly context: string
  readonly kubeconfig?: string
}

export function kubectl(target: KubectlTarget | undefined, args: readonly string[]): string {
  const kubeconfig = target?.kubeconfig === undefined ? [] : [`--kubeconfig=${target.kubeconfig}`]
  const context = target ? [`--context=${target.context}`] : []
  return ['kubectl', ...kubeconfig, ...context, ...args].map(quote).join(' ')
}
