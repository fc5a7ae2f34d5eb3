import axe from 'axe-core'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { launchApp } from '../support/app.ts'
import { choose, STOPS, visit } from '../support/tour.ts'

let app

beforeAll(async () => {
  app = await launchApp()
  await app.resize(1280, 720)
  await app.page.evaluate(axe.source)
})
afterAll(() => app?.close())

async function seriousViolations(): Promise<string[]> {
  const { violations } = await app.page.evaluate(() =>
    window.axe.run({ resultTypes: ['violations'] })
  )
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
}

describe.each(['Light', 'Dark'])('in the %s theme', (theme) => {
  beforeAll(() => choose(app.page, 'Theme', theme))

  test.each(Object.keys(STOPS))(
    '%s shows no failure, fits the window and satisfies axe',
    async (stop) => {
      const { page } = app
      await visit(page, stop)
      expect(await page.locator('html').getAttribute('data-theme')).toBe(theme.toLowerCase())
      expect(await page.getByRole('button', { name: 'Try again' }).count()).toBe(0)
      expect(
        await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)
      ).toBe(0)
      expect(await seriousViolations()).toEqual([])
      expect(app.errors.splice(0)).toEqual([])
    }
  )
})
