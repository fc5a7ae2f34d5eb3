import { waitFor } from '../lab/index.ts'

/** Until this pod is committed to history: by then, so is every pod change before it. */
export function catchUp(history, name, timeoutMs?) {
  const isStored = () => history.pods({ namespace: 'default', name }).length > 0
  return waitFor(`${name} to be recorded`, isStored, { intervalMs: 10, timeoutMs })
}

export function clustersConnected(page, count) {
  return page
    .getByRole('navigation', { name: 'Clusters' })
    .getByText(/^\s*Connected/)
    .nth(count - 1)
    .waitFor()
}
