// The way to every view and dialog, as a user takes it. It needs a cluster with a Pending workload,
// a running pod and a disruption, as the sample has.
import type { Page } from 'playwright-core'
import { waitFor } from '../lab/index.ts'

/** Waits until the view has its answers. One answer can start the next question. */
export async function settled(page: Page): Promise<void> {
  await waitFor('the view to load', () =>
    page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) {
        await new Promise(requestAnimationFrame)
        if (!document.querySelector('main') || document.querySelector('[aria-busy="true"]'))
          return false
      }
      return true
    })
  )
}

export async function openView(page: Page, name: string): Promise<void> {
  while (await page.locator('dialog[open]').count()) await page.keyboard.press('Escape')
  await page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click()
  await settled(page)
}

export async function choose(page: Page, setting: 'Theme' | 'Times', value: string): Promise<void> {
  await openView(page, 'Settings')
  const group = page.getByRole('group', { name: setting })
  await group.getByRole('button', { name: value }).click()
  await group.getByRole('button', { name: value, pressed: true }).waitFor()
}

function follow(page: Page, view: string): Promise<void> {
  return page.locator(`main a[href^="#/${view}?"]`).first().click()
}

type Stop = (page: Page) => Promise<unknown>

const section =
  (name: string): Stop =>
  (page) =>
    openView(page, name)
const from =
  (name: string, then: Stop): Stop =>
  (page) =>
    openView(page, name).then(() => then(page))

export const STOPS = {
  overview: section('Overview'),
  queue: section('Queue'),
  explanation: from('Overview', (page) => follow(page, 'pod')),
  placement: from('Search', async (page) => {
    await page.getByLabel('Filter results').fill('Running')
    await follow(page, 'pod')
    await page
      .getByRole('button', { name: /^Why not/ })
      .first()
      .click()
  }),
  workload: from('Queue', (page) => follow(page, 'workload')),
  nodes: section('Nodes'),
  node: from('Nodes', (page) => follow(page, 'node')),
  timeline: section('Timeline'),
  story: from('Overview', (page) => page.locator('main a[href*="disruption="]').first().click()),
  compare: section('Compare'),
  whatif: section('What-if'),
  outcome: from('Overview', async (page) => {
    await follow(page, 'pod')
    await page.locator('main').getByRole('link', { name: 'What-if' }).click()
  }),
  risks: section('Risks'),
  search: section('Search'),
  settings: section('Settings'),
  palette: from('Risks', (page) => page.keyboard.press(':')),
  shortcuts: from('Risks', (page) => page.keyboard.press('?')),
  moment: from('Risks', (page) => page.keyboard.press('t'))
} satisfies Record<string, Stop>

export async function visit(page: Page, stop: keyof typeof STOPS): Promise<void> {
  await STOPS[stop](page)
  await settled(page)
}
