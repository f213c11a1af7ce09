import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { StatusDocument } from '../../shared/status';

/**
 * Works out the order of a status document again with plain git, in a scratch clone: every pair merged in both
 * directions, and the train as real merges. Returns each disagreement in words, and how much was compared.
 */
export function checkOrder({ repo, rows, train }: StatusDocument) {
  const clone = mkdtempSync(join(tmpdir(), 'agentwt-oracle-'));
  const run = (args: string[], options = {}) => spawnSync('git', args, { cwd: clone, encoding: 'utf8', ...options });
  const git = (args: string[], options = {}) =>
    execFileSync('git', args, { cwd: clone, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity, ...options }).trim();
  const faults: string[] = [];
  const seen = { pairs: 0, conflicts: 0, steps: 0 };
  const compare = (what: string, ours: unknown, gits: unknown) => {
    const [a, b] = [JSON.stringify(ours), JSON.stringify(gits)];
    if (a !== b) faults.push(`${what}: we say ${a}, git says ${b}`);
  };
  // Git names a displaced file after the commit that it came from.
  const plain = (paths?: string[]) => paths?.map((path) => path.replace(/~\w+$/, '~')).sort();

  const tipOf = (row: StatusDocument['rows'][number]) => {
    if (!row.order?.snapshot) return row.head!;
    const index = join(clone, '.git', 'snapshot-index');
    copyFileSync(git(['rev-parse', '--path-format=absolute', '--git-path', 'index'], { cwd: row.worktree }), index);
    utimesSync(index, 1, 1);
    const env = { ...process.env, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: join(clone, '.git', 'objects') };
    git(['add', '-A'], { cwd: row.worktree, env });
    return git(['commit-tree', '-m', 'Edits', '-p', row.head!, git(['write-tree'], { cwd: row.worktree, env })]);
  };
  const mergeAll = (pairs: string[][]) => {
    const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
    const records = git(['merge-tree', '--write-tree', '--stdin', '--name-only', '--no-messages'], { input }).split(
      '\0\0',
    );
    return pairs.map((_, i) => {
      const [clean, tree, ...paths] = records[i]!.split('\0');
      return { tree: tree!, conflict: clean === '1' ? undefined : plain(paths) };
    });
  };

  try {
    git(['clone', '-q', '--shared', '--no-checkout', repo.path, '.']);
    git(['config', 'user.name', 'Oracle']);
    git(['config', 'user.email', 'oracle@example.invalid']);
    const { base, method, steps } = train!;
    git(['checkout', '-q', '--detach', base]);
    const expected = rows.filter(
      ({ worktree, verdicts, dirty }) => worktree && (/^(pending|partial)$/.test(verdicts!.state) || !dirty!.clean),
    );
    compare('the rows of the train', steps.map(({ row }) => row).sort(), expected.map(({ id }) => id).sort());

    const entrants = expected.map((row) => {
      const tip = tipOf(row);
      const [{ tree, conflict }] = mergeAll([[base, tip]]);
      compare(`${row.label} against the trunk`, plain(row.order?.trunk_conflict?.paths), conflict);
      const parents = method === 'squash' ? ['-p', base] : ['-p', base, '-p', tip];
      return { row, tip, landed: conflict ? undefined : git(['commit-tree', '-m', row.label, ...parents, tree]) };
    });
    for (const first of entrants.filter(({ landed }) => landed)) {
      const others = entrants.filter((other) => other.landed && other !== first);
      for (const [i, { conflict }] of mergeAll(others.map(({ tip }) => [first.landed!, tip])).entries()) {
        const second = others[i]!;
        const ours = first.row.order?.conflicts_with.find(
          ({ row, only }) => row === second.row.id && only !== 'if_second',
        );
        compare(`${second.row.label} after ${first.row.label}`, plain(ours?.paths), conflict);
        seen.pairs++;
        if (conflict) seen.conflicts++;
      }
    }

    for (const step of steps) {
      const { row, tip, landed } = entrants.find((entrant) => entrant.row.id === step.row)!;
      const lands =
        landed &&
        run(['merge', '-q', ...(method === 'squash' ? ['--squash'] : ['--no-ff', '--no-edit']), tip]).status === 0;
      compare(`the step of ${row.label}`, step.outcome, lands ? 'lands' : 'blocked');
      if (!lands) git(['reset', '-q', '--hard']);
      else if (method === 'squash') git(['commit', '-q', '--allow-empty', '-m', row.label]);
      seen.steps++;
    }
    return { faults, ...seen };
  } finally {
    rmSync(clone, { recursive: true, force: true });
  }
}
