export const NODE_NEEDED = `Berth needs Node 22.19 or later, and this is ${process.version}. Install Node 24.`

/**
 * On an older Node, SQLite's binding crashes the process and the Kubernetes client fails to load.
 * @returns {boolean}
 */
export function nodeIsRecent() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  return major >= 24 || (major === 22 && minor >= 19)
}
