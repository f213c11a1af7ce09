import { shellCommand } from '../../shared/text';
import { remotesOf } from '../git/fetch';
import { LOCAL_PREFIX } from '../git/refs';
import type { ChangedPath } from '../git/status';
import type { Inventory } from '../inventory/inventory';
import { labelOf, type Worktree } from '../inventory/worktrees';

const LONGEST_LABEL = 200;

function rescueRef({ refs }: Inventory, worktree: Worktree, now: number): string {
  const label = labelOf(worktree).replace(/[^\w.-]/gu, '-');
  const day = new Date(now).toISOString().slice(0, 10).replaceAll('-', '');
  // Git cannot have a branch `rescue` and branches below `rescue/`.
  const folder = refs.has(`${LOCAL_PREFIX}rescue`) ? 'rescued' : 'rescue';
  return `${LOCAL_PREFIX}${folder}/${label.slice(0, LONGEST_LABEL)}-${day}`;
}

function remoteOf({ repo: { config } }: Inventory, branch: string | undefined): string | undefined {
  const remotes = remotesOf(config);
  const preferred = [
    config.get(`branch.${branch}.pushremote`),
    config.get('remote.pushdefault'),
    config.get(`branch.${branch}.remote`),
    'origin',
  ];
  return preferred.find((name) => remotes.includes(name!)) ?? remotes[0];
}

/** A name on the noise list as an ignore pattern, which matches at any depth too. */
function asPattern(name: string): string {
  const literal = name.replace(/[\\*?[]|^[!#]/g, '\\$&');
  return name.slice(0, -1).includes('/') ? `**/${literal}` : literal;
}

/**
 * Commits the work to a rescue branch, and pushes that if there is a remote. It works on a copy of the index, so
 * the worktree's files, index and HEAD stay as they are. Names reach the script only as arguments.
 */
export function rescueCommand(
  inventory: Inventory,
  worktree: Worktree,
  work: ChangedPath[],
  noise: string[],
  now: number,
): string {
  const remote = remoteOf(inventory, worktree.branch);
  const hasStagedVersions = work.some((entry) => entry.staged && entry.unstaged) && !work.some((e) => e.conflicted);
  const script = [
    'set -e; cd "$1"; r=$2; shift 2',
    ...(remote ? ['o=$1; shift'] : []),
    'i=$(git rev-parse --git-path index); t=$(mktemp -d); [ ! -f "$i" ] || cp -p "$i" "$t/i"',
    'export GIT_INDEX_FILE="$t/i" GIT_OPTIONAL_LOCKS=0',
    // An earlier rescue of the same day stays in the history of this one.
    'p=; for c in HEAD "$r"; do if c=$(git rev-parse -q --verify "$c"); then p="$p -p $c"; fi; done',
    ...(hasStagedVersions ? ['p="-p $(git commit-tree $p -m "Rescue staged work" "$(git write-tree)")"'] : []),
    'git add -u --sparse; git ls-files -oz --exclude-standard "$@" >"$t/n"; git update-index --add -z --stdin <"$t/n"',
    'c=$(git commit-tree $p -m "Rescue uncommitted work" "$(git write-tree)")',
    'unset GIT_INDEX_FILE; rm -r "$t"; git update-ref "$r" "$c"',
    ...(remote ? ['git push -- "$o" "$r:$r"'] : []),
  ].join('; ');
  const operands = [worktree.path, rescueRef(inventory, worktree, now), ...(remote ? [remote] : [])];
  return shellCommand('sh', '-c', script, 'rescue', ...operands, ...noise.map((name) => `-x${asPattern(name)}`));
}
