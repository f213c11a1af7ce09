import { hooksFolderOf } from '../git/hooks';
import { readRepositoryFacts } from '../git/repository';
import type { Destination } from './destination';

/** What the user's git configuration says about merging into one branch. */
export interface Policy {
  config: Map<string, string>;
  fastForward: 'allowed' | 'never' | 'only';
  sign: boolean;
  renormalize: boolean;
  verifySignatures: boolean;
  hooksFolder: string;
}

const FAST_FORWARD_OPTIONS = new Map<string, Policy['fastForward']>([
  ['--ff', 'allowed'],
  ['--no-ff', 'never'],
  ['--ff-only', 'only'],
]);

/** Git also takes any number but zero, in octal or hex and with a unit too. */
function isTrue(value: string | undefined): boolean {
  return /^(true|yes|on|[-+]?(0*[1-9]\d*|0x0*[1-9a-f][\da-f]*)[kmg]?)$/i.test(value ?? '');
}

/** Of a branch's `mergeOptions`, only the choice about fast-forwards counts: the others can drop content. */
function fastForwardOf(config: Map<string, string>, branch: string): Policy['fastForward'] {
  const options = config.get(`branch.${branch}.mergeoptions`)?.split(/\s+/) ?? [];
  const chosen = options.flatMap((option) => FAST_FORWARD_OPTIONS.get(option) ?? []).at(-1);
  const configured = config.get('merge.ff') ?? 'true';
  return chosen ?? (configured === 'only' ? 'only' : isTrue(configured) ? 'allowed' : 'never');
}

export async function readPolicy({ place, branch }: Destination): Promise<Policy> {
  const { config, commonDir } = await readRepositoryFacts(place);
  return {
    config,
    fastForward: fastForwardOf(config, branch),
    sign: isTrue(config.get('commit.gpgsign')),
    renormalize: isTrue(config.get('merge.renormalize')),
    verifySignatures: isTrue(config.get('merge.verifysignatures')),
    hooksFolder: hooksFolderOf(config, commonDir, place.cwd),
  };
}
