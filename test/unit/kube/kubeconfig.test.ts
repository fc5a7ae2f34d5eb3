import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { afterAll, expect, test, vi } from 'vitest'
import { resolveTarget } from '../../../electron/kube/config/target.ts'
import { loadKubeconfig, watchKubeconfig } from '../../../electron/kube/kubeconfig.ts'
import { loginShellEnvironment } from '../../../electron/kube/login-shell.ts'

const folder = mkdtempSync(join(tmpdir(), 'berth-kubeconfig-'))
afterAll(() => rmSync(folder, { recursive: true }))

function write(name: string, content: string | Buffer, mode = 0o600): string {
  const path = join(folder, name)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content, { mode })
  return path
}

const listed = (...files: string[]) => ({ env: { KUBECONFIG: files.join(delimiter) } })

const ARN = 'arn:aws:eks:eu-west-1:123456789012:cluster/prod'
const FIRST = `
current-context: ${ARN}
clusters:
- name: shared
  cluster: {server: "https://me:word@first.test:6443/prefix", certificate-authority: ca.crt}
contexts:
- name: ${ARN}
  context: {cluster: shared, user: later, namespace: shop}
`
const SECOND = `
current-context: other
clusters:
- name: shared
  cluster: {server: "https://second.test", tls-server-name: second}
users:
- name: later
  user:
    tokenFile: ../token
    exec: {apiVersion: client.authentication.k8s.io/v1, command: bin/login}
contexts:
- name: ${ARN}
  context: {cluster: missing}
- name: other
  context: {cluster: shared}
`

test('in a list of files the first to set a name or the current context wins', () => {
  const source = listed(
    '',
    join(folder, 'absent'),
    write('a/config', FIRST),
    write('b/config', SECOND)
  )
  expect(loadKubeconfig(source)).toMatchObject({
    current: ARN,
    contexts: [
      { name: ARN, server: 'https://first.test:6443', namespace: 'shop' },
      { name: 'other', server: 'https://first.test:6443' }
    ],
    warnings: []
  })
  expect(resolveTarget(source, ARN)).toMatchObject({
    cluster: { caFile: join(folder, 'a/ca.crt'), tlsServerName: undefined },
    tokenFile: join(folder, 'token'),
    exec: { command: join(folder, 'b/bin/login') }
  })
})

test('an explicit path comes before KUBECONFIG, and that before the home folder', () => {
  const home = { HOME: dirname(dirname(write('home/.kube/config', FIRST))) }
  const KUBECONFIG = write('second', SECOND)
  expect(loadKubeconfig({ env: home }).current).toBe(ARN)
  expect(loadKubeconfig({ env: { ...home, KUBECONFIG } }).current).toBe('other')
  expect(loadKubeconfig({ path: write('first', FIRST), env: { KUBECONFIG } }).current).toBe(ARN)
  expect(() => loadKubeconfig({ path: join(folder, 'absent'), env: home })).toThrow(
    /does not exist/
  )
})

test('with no kubeconfig there is no context, and no fallback to localhost', () => {
  expect(loadKubeconfig({ env: { HOME: join(folder, 'nobody') } }).contexts).toEqual([])
  expect(loadKubeconfig({ path: write('empty', ''), env: {} }).contexts).toEqual([])
})

test.each([
  ['a byte-order mark and CRLF', Buffer.from(`\ufeff${FIRST.replaceAll('\n', '\r\n')}`)],
  ["PowerShell's UTF-16", Buffer.from(`\ufeff${FIRST}`, 'utf16le')]
])('reads %s', (_, bytes) => {
  expect(loadKubeconfig({ path: write('encoded', bytes), env: {} }).contexts[0].name).toBe(ARN)
})

test.each([
  [
    'an open quote',
    'users:\n- name: a\n  user: {token: "hunter2-secret}\n',
    /:\d+: not valid YAML/
  ],
  [
    'a token read as an alias',
    'users:\n- name: a\n  user:\n    password: *hunter2-secret\n',
    /:4: not valid YAML/
  ],
  [
    'a token read as a tag',
    'users:\n- name: a\n  user:\n    password: !hunter2-secret\n',
    /:4: not valid YAML/
  ],
  ['broken JSON', '{"users": [{"user": {"token": "hunter2-secret}}]}', /bad:1: .*JSON/],
  [
    'a list for a token',
    'users:\n- name: a\n  user: {token: [hunter2-secret]}\n',
    /user "a".*"token"/
  ],
  [
    'a number for a namespace',
    'contexts:\n- name: a\n  context: {cluster: c, namespace: 007}',
    /"namespace".*quotes/
  ],
  ['two documents', `${FIRST}---${SECOND}`, /several YAML documents/],
  ['a repeated name', 'users:\n- name: a\n- name: a\n', /user "a" twice/],
  ['another kind of file', 'kind: Pod\n', /"kind"/],
  ['plain text', 'hunter2-secret', /not a mapping/]
])('%s is a warning that quotes no value, and other files still count', (_, text, expected) => {
  const { warnings, contexts } = loadKubeconfig(listed(write('bad', text), write('good', SECOND)))
  expect(warnings.join()).toMatch(expected)
  expect(warnings.join()).not.toContain('hunter2')
  expect(contexts.map(({ name }) => name)).toContain('other')
})

test("a malformed entry does not let a later file's namesake stand in for it", () => {
  const source = listed(
    write('bad', 'clusters:\n- name: shared\n  cluster: {}'),
    write('good', SECOND)
  )
  expect(() => resolveTarget(source, 'other')).toThrow(/cluster "shared".*"server" is missing/)
})

test('a file that appears by a rename is noticed', async () => {
  const source = listed(join(folder, 'appears'))
  const seen: (string | undefined)[] = []
  const stop = watchKubeconfig(source, () => seen.push(loadKubeconfig(source).current))
  renameSync(write('draft', SECOND), join(folder, 'appears'))
  await vi.waitFor(() => expect(seen).toContain('other'), 60_000)
  stop()
})

test("the login shell's PATH and KUBECONFIG are found, whatever its profile prints", async () => {
  const profile = 'echo Welcome; export PATH=/opt/tools:/bin KUBECONFIG="/a b:/c" LANG=shell'
  const HOME = dirname(write('login/.profile', profile))
  const env = await loginShellEnvironment(
    { HOME, SHELL: '/bin/sh', PATH: '/bin:/own', LANG: 'C' },
    60_000
  )
  expect(env).toMatchObject({ PATH: '/opt/tools:/bin:/own', KUBECONFIG: '/a b:/c', LANG: 'C' })
})

test('a login shell that hangs or is missing changes nothing', async () => {
  for (const SHELL of [
    write('hangs', '#!/bin/sh\nexec /bin/sleep 600', 0o700),
    join(folder, 'absent')
  ]) {
    expect(await loginShellEnvironment({ SHELL, PATH: '/own' }, 50)).toEqual({
      SHELL,
      PATH: '/own'
    })
  }
})
