import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { claim, node, pod } from '../../lab/manifests.ts'
import { Story } from './story.ts'

const NO_CPU = '0/2 nodes are available: 2 Insufficient cpu.'
const twoNodes = () => [node('a'), node('b')]
const small = (name: string, more = {}) => pod(name, { cpu: 1, ...more })
const whole = (name: string, more = {}) => pod(name, { cpu: 4, ...more })

describe('a burst', () => {
  function burstBoundAs(order: string[]): Story {
    const story = new Story(twoNodes())
    for (const name of ['first', 'second', 'third']) story.create(small(name))
    for (const name of order) story.bind(name, name === 'second' ? 'b' : 'a')
    return story
  }

  test('counts an earlier pod whose binding showed later', () => {
    expect(burstBoundAs(['second', 'third', 'first']).replay('second')).toMatchObject({
      nodes: { a: ['first'], b: [] },
      assumed: ['first'],
      certainty: 'exact',
      outcome: { kind: 'placed', node: 'b' }
    })
  })

  test('leaves out later pods whose bindings showed earlier', () => {
    const replay = burstBoundAs(['third', 'second', 'first']).replay('first')!
    expect(replay.nodes).toEqual({ a: [], b: [] })
    expect(replay.pod.nodeName).toBeUndefined()
  })

  test('lets a later pod of higher priority jump the queue', () => {
    const story = new Story(twoNodes())
    story.create(small('plain'))
    story.create(small('urgent', { spec: { priority: 10 } }))
    story.bind('urgent', 'a')
    story.bind('plain', 'b')
    expect(story.replay('plain')).toMatchObject({
      nodes: { a: ['urgent'] },
      certainty: 'ambiguous'
    })
  })

  test('a failure counts the pods that filled the cluster but are not bound yet', () => {
    const story = new Story(twoNodes())
    for (const name of ['first', 'second', 'third']) story.create(whole(name))
    story.fail('third', NO_CPU)
    story.bind('first', 'a')
    story.bind('second', 'b')
    expect(story.replay('third')).toMatchObject({
      assumed: ['first', 'second'],
      certainty: 'exact'
    })
  })
})

test('the state does not depend on how the watches of nodes and pods interleave', async () => {
  const property = fc.property(fc.array(fc.boolean(), { minLength: 8, maxLength: 8 }), (picks) => {
    const story = new Story([node('a')])
    story.create(node('b'))
    story.create(small('early'))
    story.bind('early', 'a')
    story.wait(400)
    story.create(small('subject'))
    story.bind('subject', 'b')
    story.create(node('late'))
    story.delete('a')
    story.delete('early')
    const { Node: nodes, Pod: pods } = Object.groupBy(story.writes, ({ object }) => object.kind)
    story.deliver(
      picks.map((pick) => (pick ? nodes!.shift() : undefined) ?? pods!.shift() ?? nodes!.shift()!)
    )
    expect(story.replay('subject')!.nodes).toEqual({ a: ['early'], b: [] })
  })
  await fc.assert(property, { seed: 1, numRuns: 40 })
})

describe('a change close to the decision', () => {
  test('is taken as seen when only that gives the result, and the doubt is told', () => {
    const story = new Story([...twoNodes(), whole('old', { nodeName: 'a' })])
    story.create(whole('subject'))
    story.delete('old')
    story.bind('subject', 'a')
    const replay = story.replay('subject')!
    expect(replay).toMatchObject({ nodes: { a: [] }, certainty: 'ambiguous' })
    expect(replay.notes.join()).toContain('1 cluster change')
  })

  test('is never taken from after the binding to get a match', () => {
    const story = new Story([...twoNodes(), small('old', { nodeName: 'a' })])
    story.create(small('subject'))
    story.bind('subject', 'a')
    story.delete('old')
    expect(story.replay('subject')).toMatchObject({ nodes: { a: ['old'] }, certainty: 'exact' })
  })

  test('is never left out from before the pod existed to get a match', () => {
    const story = new Story(twoNodes())
    story.create(small('old', { nodeName: 'a' }))
    story.create(small('subject'))
    story.bind('subject', 'a')
    expect(story.replay('subject')).toMatchObject({ nodes: { a: ['old'] }, certainty: 'exact' })
  })

  test('is not looked for in all the time that a pod waited', () => {
    const story = new Story(twoNodes())
    story.create(small('subject'))
    story.fail('subject', NO_CPU)
    story.wait(2000)
    story.create(small('old', { nodeName: 'a' }))
    story.wait(10_000)
    story.bind('subject', 'a')
    expect(story.replay('subject')).toMatchObject({ nodes: { a: ['old'] }, certainty: 'exact' })
  })
})

test("a preemptor's failure comes before its victim's end, though it is written after", () => {
  const story = new Story([
    ...twoNodes(),
    whole('victim', { nodeName: 'a' }),
    whole('other', { nodeName: 'b' })
  ])
  story.create(whole('preemptor', { spec: { priority: 10 } }))
  story.report('Preempted', 'victim', 'preemptor')
  story.delete('victim')
  story.fail('preemptor', NO_CPU, 'a')
  expect(story.replay('preemptor')).toMatchObject({
    nodes: { a: ['victim'] },
    certainty: 'exact',
    outcome: { kind: 'failed', message: NO_CPU, nominatedNode: 'a' }
  })
})

describe('a pod that waits for its volume', () => {
  function slowVolume(): Story {
    const story = new Story([...twoNodes(), claim('data', '1Gi')])
    const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }]
    story.create(small('database', { spec: { volumes } }))
    story.update(
      'data',
      ({ metadata }) => (metadata.annotations = { 'volume.kubernetes.io/selected-node': 'a' })
    )
    story.wait(20_000)
    story.create(small('web'))
    story.bind('web', 'b')
    story.create(node('c'))
    story.wait(20_000)
    story.update('data', ({ spec }) => (spec.volumeName = 'disk'))
    story.bind('database', 'a')
    return story
  }

  test('holds its node meanwhile', () => {
    expect(slowVolume().replay('web')).toMatchObject({
      nodes: { a: ['database'] },
      assumed: ['database']
    })
  })

  test('was decided when its claim got a node', () => {
    expect(slowVolume().replay('database')!.nodes).toEqual({ a: [], b: [] })
  })
})

describe('without a watched decision', () => {
  test('a pod placed before recording is explained from a later state', () => {
    const story = new Story([small('old', { nodeName: 'a' }), ...twoNodes()])
    const replay = story.replay('old')!
    expect(replay).toMatchObject({ certainty: 'before-recording', fromLaterState: true })
    expect(replay.nodes).toEqual({ a: [], b: [] })
    expect(replay.notes.join()).toContain('later state')
  })

  test('so is one placed in a gap, once every list is in', () => {
    const story = new Story([node('a')])
    story.create(small('subject'))
    story.unwatched(() => {
      story.bind('subject', 'b')
      story.create(node('b'))
    })
    expect(story.replay('subject')).toMatchObject({ certainty: 'in-gap', nodes: { b: [] } })
  })

  test('a pod created on its node met no scheduler', () => {
    const story = new Story(twoNodes())
    story.create(small('pinned', { nodeName: 'b' }))
    expect(story.replay('pinned')!.outcome).toEqual({ kind: 'preassigned', node: 'b' })
  })

  test('a pod that was never tried has no decision', () => {
    const story = new Story(twoNodes())
    story.create(small('new'))
    expect(story.replay('new')).toBeUndefined()
  })
})
