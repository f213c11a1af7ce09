import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { StatusDocument } from '../../shared/status';

/**
 * Works out the order of a status document again with plain git, in a scratch clone: every pair merged in both
 * directions, and the train as real merges. Returns each disagreement in words, and how much was compared.
 * For a large fleet, `sample` chooses the pairs by their rows' ids, and the train is merged without a checkout.
 */
export function checkOrder({ repo, rows, train }: StatusDocument, sample?: (first: string, second: string) => boolean) {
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

    const tips = expected.map(tipOf);
    const entrants = new Map(
      mergeAll(tips.map((tip) => [base, tip])).map(({ tree, conflict }, i) => {
        const row = expected[i]!;
        compare(`${row.label} against the trunk`, plain(row.order?.trunk_conflict?.paths), conflict);
        return [row.id, { row, tip: tips[i]!, tree: conflict ? undefined : tree }];
      }),
    );
    const commit = (onto: string, tip: string, tree: string) =>
      git(['commit-tree', '-m', 'Land', '-p', onto, ...(method === 'squash' ? [] : ['-p', tip]), tree]);

    const landable = [...entrants.values()].filter(({ tree }) => tree);
    const pairs = landable.flatMap((first) => {
      const others = landable.filter((other) => other !== first && (sample?.(first.row.id, other.row.id) ?? true));
      const landed = others.length > 0 ? commit(base, first.tip, first.tree!) : '';
      return others.map(({ row, tip }) => ({ first: first.row, second: row, tips: [landed, tip] }));
    });
    for (const [i, { conflict }] of mergeAll(pairs.map((pair) => pair.tips)).entries()) {
      const { first, second } = pairs[i]!;
      const ours = first.order?.conflicts_with.find(({ row, only }) => row === second.id && only !== 'if_second');
      compare(`${second.label} after ${first.label}`, plain(ours?.paths), conflict);
      seen.pairs++;
      if (conflict) seen.conflicts++;
    }

    let head = base;
    const mergeInMemory = (tip: string) => {
      const { status, stdout } = run(['merge-tree', '--write-tree', '--no-messages', head, tip]);
      if (status === 0) head = commit(head, tip, stdout.trim());
      return status === 0;
    };
    const mergeOnDisk = (tip: string) => {
      const { status } = run(['merge', '-q', ...(method === 'squash' ? ['--squash'] : ['--no-ff', '--no-edit']), tip]);
      if (status !== 0) git(['reset', '-q', '--hard']);
      else if (method === 'squash') git(['commit', '-q', '--allow-empty', '-m', 'Land']);
      return status === 0;
    };
    for (const step of steps) {
      const { row, tip, tree } = entrants.get(step.row)!;
      const lands = tree && (sample ? mergeInMemory : mergeOnDisk)(tip);
      compare(`the step of ${row.label}`, step.outcome, lands ? 'lands' : 'blocked');
      seen.steps++;
    }
    return { faults, ...seen };
  } finally {
    rmSync(clone, { recursive: true, force: true });
  }
}
