import { execFile } from 'node:child_process'
import { delimiter } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { controlPlaneFolder } from '../../scripts/tools/control-plane.js'
import { startCluster, type Cluster } from '../lab/index.ts'
import { CONTROL_PLANE_TAINT, deployment, node } from '../lab/manifests.ts'
import { launchApp } from '../support/app.ts'
import { openView } from '../support/tour.ts'

const VERSION = '1.34'
let cluster: Cluster
let app

beforeAll(async () => {
  cluster = await startCluster({ version: VERSION })
  await cluster.api.createAll([
    node('control-plane', { taints: [CONTROL_PLANE_TAINT] }),
    node('worker', { cpu: 11 })
  ])
  await cluster.api.create(deployment('checkout', 1, { cpu: 12 }))
  app = await launchApp({ kubeconfig: cluster.kubeconfigPath })
})

afterAll(async () => {
  await app?.close()
  await cluster?.stop()
})

function runInShell(command: string): Promise<unknown> {
  const PATH = [controlPlaneFolder(VERSION), process.env.PATH].join(delimiter)
  const env = { PATH, HOME: cluster.folder, KUBECONFIG: cluster.kubeconfigPath }
  return promisify(execFile)('sh', ['-c', command], { env })
}

async function copied(button): Promise<string> {
  await app.electron.evaluate(({ clipboard }) => clipboard.clear())
  await button.click()
  const read = () => app.electron.evaluate(({ clipboard }) => clipboard.readText())
  await expect.poll(read).not.toBe('')
  return read()
}

test("one click from opening the app shows a Pending pod's cause, and the command offered fixes it", async () => {
  const { page } = app
  const region = (name: string) => page.getByRole('region', { name, exact: true })
  await page.getByRole('link', { name: /^checkout-/ }).click()

  await region('Answer').getByText('Replay matches the scheduler').waitFor()
  expect(await region('Answer').innerText()).toMatch(/12 CPU/)
  expect(await region('What the scheduler said').innerText()).toContain('Insufficient cpu')
  const worker = region('Nodes by filter').getByRole('row', { name: /^worker/ })
  expect(await worker.innerText()).toMatch(/12 CPU.*11/)
  const markdown = await copied(page.getByRole('button', { name: 'Copy as Markdown' }))
  expect(markdown).toContain('Insufficient cpu')

  const command = await copied(
    region('How to fix it').getByRole('button', { name: 'Copy command' }).first()
  )
  await page.getByRole('link', { name: 'checkout', exact: true }).click()
  await region('Pods')
    .getByRole('row', { name: /checkout-.*none/ })
    .waitFor()
  await runInShell(command)

  await region('Pods')
    .getByRole('row', { name: /Running.*worker/ })
    .waitFor()
  expect(await cluster.kubectl(['get', 'pods', '-o', 'wide'])).toMatch(/Running.*worker/)
  await openView(page, 'Queue')
  await page.getByText('No pod is waiting').waitFor()
  expect(app.errors).toEqual([])
})
