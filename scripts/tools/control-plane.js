import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { condaPrograms, hasMicromamba } from './conda.js'
import { SetupError, toolsFolder } from './folder.js'

/** The conda-forge release that stands for each minor version. */
const RELEASES = [
  '1.23.6',
  '1.24.3',
  '1.25.3',
  '1.29.4',
  '1.30.3',
  '1.31.4',
  '1.32.3',
  '1.33.4',
  '1.34.3'
]

/**
 * The folder with etcd, kubectl and the control-plane programs, fetched if need be.
 * `BERTH_LAB_BINARIES` names a folder that has one such folder per version, such as `1.34/`.
 * @param {string} version `1.34` or `1.34.3`
 * @returns {string}
 */
export function controlPlaneFolder(version) {
  const release = RELEASES.find((each) => each.startsWith(`${version}.`)) ?? version
  const given = process.env.BERTH_LAB_BINARIES
  if (given) {
    const names = [release, release.split('.').slice(0, 2).join('.')]
    const folder = names.map((name) => join(given, name)).find((each) => existsSync(each))
    if (folder) return folder
    throw new SetupError(`BERTH_LAB_BINARIES (${given}) has no folder ${names.join(' or ')}.`)
  }
  const name = `kubernetes-${release}`
  if (!existsSync(join(toolsFolder, name)) && !hasMicromamba()) {
    throw new SetupError(
      `No control plane for Kubernetes ${version}. Install micromamba, or set BERTH_LAB_BINARIES ` +
        `to a folder whose subfolder ${version}/ holds etcd, kube-apiserver, kube-scheduler, ` +
        'kube-controller-manager and kubectl.'
    )
  }
  return condaPrograms(name, [`kubernetes-server=${release}`, 'kubernetes-client=1.34.3', 'etcd'])
}
