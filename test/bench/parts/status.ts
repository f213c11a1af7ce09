// The command line's status, cold, warm and after a commit, beside the baseline and the peers.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { baseline, type BaselineKind } from '../support/baseline';
import { type CheckedFleet, LARGEST_WHOLLY_CHECKED, orderChecker } from '../support/checked-fleet';
import { FleetGuard } from '../support/fleet-guard';
import { gitIn } from '../support/git';
import { askCli } from '../support/hosts';
import { peersOn } from '../support/peers';
import { command } from '../support/timing';
import { runTrials, type Trial, yardstick } from '../support/trials';
import { timeless, verdictsOf } from '../support/verify';

export const COMMITS = { adding: 'status, a commit adds a file', editing: 'status, a commit edits a shared file' };

/** As a commit would meet one: half of the rows' changes to shared files are to files more contested than this. */
function typicalSharedFile({ repo, edits }: CheckedFleet) {
  const onTrunk = [...edits.changers].filter(([path]) => existsSync(join(repo, path)));
  const shared = onTrunk.flatMap(([path, rows]) => (rows.length > 1 ? rows.map(() => path) : []));
  return shared[Math.floor(shared.length / 2)] ?? onTrunk[0]?.[0];
}

function yardsticks({ repo, large }: CheckedFleet): Trial[] {
  if (large) console.log(`Above ${LARGEST_WHOLLY_CHECKED} worktrees, \`baseline pairs\` and the peers are left out.`);
  const kinds: BaselineKind[] = large ? ['list', 'floor'] : ['list', 'pairs', 'floor'];
  return [
    ...kinds.map((kind) => yardstick('git', command(`baseline ${kind}`, baseline(kind, repo)))),
    ...(large ? [] : peersOn(repo, { worktrees: true })).map((peer) => yardstick('peer', peer)),
  ];
}

export async function timeStatus(fleet: CheckedFleet) {
  const { repo, builds, edits, runs } = fleet;
  const git = gitIn(repo);
  const guard = new FleetGuard(repo);
  const checkOrder = orderChecker(fleet);
  const shared = typicalSharedFile(fleet);
  if (shared) console.log(`\nThe shared file is ${shared}, which ${edits.changers.get(shared)!.length} rows change.`);

  const asItStands = (name: string, args: string[], essence = timeless) =>
    builds.map((build): Trial => ({
      via: 'cli',
      build,
      async run() {
        const { answer, sample } = await askCli(build, repo, ['status', ...args]);
        assert.deepEqual(essence(answer), essence(build.document), name);
        return { [name]: sample };
      },
    }));

  const afterCommitTo = (name: string, file: string) =>
    builds.map((build): Trial => {
      let commits = 0;
      const run = async () => {
        appendFileSync(join(repo, file), `News ${++commits}\n`);
        git(['add', '-f', '--', file]);
        git(['commit', '-q', '-m', 'Add news']);
        const { answer, sample } = await askCli(build, repo, ['status']);
        assert.equal(answer.train.base, git(['rev-parse', 'HEAD']), name);
        if (commits === 1 && file === shared) checkOrder(answer);
        guard.putBack();
        // The next status finds the cache as a reading of this trunk leaves it.
        assert.deepEqual(timeless((await askCli(build, repo, ['status'])).answer), timeless(build.document));
        return { [name]: sample };
      };
      return { via: 'cli', build, run };
    });

  try {
    const standing = [
      ...asItStands('status, cold', ['--no-cache']),
      ...asItStands('status, cold, no order', ['--no-cache', '--no-order'], verdictsOf),
      ...asItStands('status, warm', []),
      ...yardsticks(fleet),
    ];
    const moving = [
      ...afterCommitTo(COMMITS.adding, 'bench-news.txt'),
      ...(shared ? afterCommitTo(COMMITS.editing, shared) : []),
    ];
    // Apart, as a commit leaves files that are too new for git to trust its index.
    return [...(await runTrials(standing, runs)), ...(await runTrials(moving, runs))];
  } finally {
    await guard.release();
  }
}
