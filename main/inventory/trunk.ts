import type { TrunkSource } from '../../shared/topology';
import { LOCAL_PREFIX, type Ref } from '../git/refs';

export interface Trunk {
  branch?: string;
  source: TrunkSource;
  /** Absent when only the remote has it, or before the first commit. */
  local?: Ref;
  upstream?: Ref;
}

/** `primaryBranch` is what the primary checkout holds, or what a bare repository's HEAD names. */
export function decideTrunk(refs: Map<string, Ref>, config: Map<string, string>, primaryBranch?: string): Trunk {
  const localNamed = (name: string | undefined): Ref | undefined => (name ? refs.get(LOCAL_PREFIX + name) : undefined);
  const trunk = (branch: string, source: TrunkSource, remote = refs.get(`refs/remotes/origin/${branch}`)): Trunk => {
    const local = localNamed(branch);
    return { branch, source, local, upstream: refs.get(local?.upstreamRef ?? '') ?? remote };
  };

  const remoteHeads = [...refs.values()].filter(
    ({ ref, pointsAt }) => pointsAt && /^refs\/remotes\/.+\/HEAD$/.test(ref),
  );
  const remoteHead = remoteHeads.find(({ name }) => name === 'origin/HEAD') ?? remoteHeads[0];
  const remoteDefault = refs.get(remoteHead?.pointsAt ?? '');
  if (remoteHead && remoteDefault) {
    return trunk(remoteDefault.name.slice(remoteHead.name.length - 'HEAD'.length), 'remote_head', remoteDefault);
  }
  const configured = localNamed(config.get('init.defaultbranch'));
  if (configured) return trunk(configured.name, 'default_branch_config');
  const conventional = ['main', 'master'].filter(localNamed);
  if (conventional.length === 1) return trunk(conventional[0]!, 'conventional_name');
  return primaryBranch ? trunk(primaryBranch, 'primary_checkout') : { source: 'unknown' };
}
