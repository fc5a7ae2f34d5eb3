import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { behaviour, startCluster, type Cluster } from '../lab/index.ts'
import * as make from '../lab/manifests.ts'

describe('a lab cluster', () => {
  let cluster: Cluster
  beforeAll(async () => {
    cluster = await startCluster({ version: '1.34', controllerManager: false })
    await cluster.api.create(make.node('worker'))
  })
  afterAll(() => cluster?.stop())

  async function reasonsAbout(name: string): Promise<string[]> {
    const events = await cluster.api.list('Event', { fieldSelector: `involvedObject.name=${name}` })
    return events.map(({ reason }) => reason)
  }

  test('takes a pod through its life, also after the API server restarts', async () => {
    await cluster.restartApiServer()
    await cluster.api.create(make.pod('plain'))
    await cluster.waitForPod('plain', ({ status }) => status.phase === 'Running')
    await cluster.api.delete('Pod', 'plain')
    await expect.poll(() => cluster.api.find('Pod', 'plain')).toBeUndefined()
    await expect
      .poll(async () => (await reasonsAbout('plain')).sort())
      .toEqual(['Created', 'Killing', 'Pulled', 'Pulling', 'Scheduled', 'Started'])
  })

  test('rejects a pinned pod that does not fit', async () => {
    await cluster.api.create(make.pod('fits', { nodeName: 'worker', cpu: '2500m' }))
    await cluster.api.create(make.pod('too-much', { nodeName: 'worker', cpu: 2 }))
    const { status } = await cluster.waitForPod('too-much', (pod) => pod.status.reason)
    expect(status).toMatchObject({ phase: 'Failed', reason: 'OutOfcpu' })
    expect(status.message).toContain('requested: 2000, used: 2500, capacity: 4000')
  })

  test.each(['ImagePullBackOff', 'CreateContainerConfigError'] as const)(
    'simulates %s',
    async (fault) => {
      const name = fault.toLowerCase()
      await cluster.api.create(make.pod(name, { annotations: behaviour({ fault }) }))
      const stuck = await cluster.waitForPod(
        name,
        ({ status }) => status.containerStatuses?.[0].state.waiting.reason === fault
      )
      expect(stuck.status.phase).toBe('Pending')
    }
  )
})

const HOLDER = `
  import { startCluster } from ${JSON.stringify(join(import.meta.dirname, '../lab/index.ts'))}
  const { folder, url } = await startCluster({ version: '1.34', scheduler: false, controllerManager: false })
  console.log(JSON.stringify({ folder, url }))
`

test('a killed process leaves neither programs nor files', async () => {
  const holder = spawn(process.execPath, ['--input-type=module', '--eval', HOLDER])
  const { folder, url } = JSON.parse((await once(holder.stdout, 'data'))[0])
  const refusal = () => fetch(url).catch((error) => error.cause.code)
  expect(existsSync(folder)).toBe(true)
  expect(await refusal()).not.toBe('ECONNREFUSED')
  holder.kill('SIGKILL')
  await expect.poll(refusal).toBe('ECONNREFUSED')
  await expect.poll(() => existsSync(folder)).toBe(false)
})
