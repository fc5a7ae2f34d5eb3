import { test } from 'vitest'
import { launchApp } from '../support/app.ts'
import { mainJob } from '../support/main-job.ts'

test('the window records, explains and shows two real clusters at once', () => mainJob(launchApp))
