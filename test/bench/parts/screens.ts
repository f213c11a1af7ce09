// What a user of the window waits for, from a launch or a key to the frame that shows it.
import assert from 'node:assert/strict';
import type { Row, StatusDocument } from '../../../shared/status';
import { afresh, type Build } from '../support/builds';
import type { CheckedFleet } from '../support/checked-fleet';
import { gitIn } from '../support/git';
import type { Sample } from '../support/timing';
import { runTrials } from '../support/trials';
import { type AppWindow, withWindow } from '../support/window';

const REMEMBERED = '.page-head [title^="The last reading"]';

async function press({ page, shown }: AppWindow, key: string, selector: string): Promise<Sample> {
  const pressedAt = Date.now();
  await page.keyboard.press(key);
  return { wallMs: (await shown(selector)) - pressedAt };
}

async function timeLaunch({ page, launchedAt, shown }: AppWindow, { rows, train }: StatusDocument, kind: string) {
  const paintedAt = await shown('.row-name');
  await page.keyboard.press('2');
  const completeAt = await shown('.timeline', REMEMBERED);
  const landing = train!.steps.filter(({ outcome }) => outcome === 'lands');
  const labels = landing.map((step) => rows.find(({ id }) => id === step.row)!.label);
  const cars = await page.locator('button.car').evaluateAll((all) => all.map(({ title }) => title.split('\n')[0]));
  assert.deepEqual(cars, labels, 'the train in the window');
  return {
    [`${kind}: rows painted`]: { wallMs: paintedAt - launchedAt },
    [`${kind}: train complete`]: { wallMs: completeAt - launchedAt },
  };
}

/** Selects a row, and times the dialog that `key` opens on it, which must name one of `paths` first. */
async function timeDialog(window: AppWindow, { label }: Row, key: string, paths: string[]) {
  const { page, shown } = window;
  await page.getByLabel('Filter worktrees').fill(label);
  await page.locator('.row-name').getByText(label, { exact: true }).click();
  const sample = await press(window, key, '[role=dialog] :is(.diff-line, .file-note)');
  const heading = await page.locator('.file-head h3').first().textContent();
  assert(paths.includes(heading!.split(' → ').at(-1)!), `${heading} is not among ${paths.join(', ')}`);
  await page.keyboard.press('Escape');
  await shown('.row-name', '[role=dialog]');
  return sample;
}

async function timeLooks(window: AppWindow, { repo, rows, trunk }: StatusDocument) {
  await press(window, '1', '.row-name');
  const samples: Record<string, Sample> = { 'Train tab': await press(window, '2', '.timeline') };
  await press(window, '1', '.row-name');
  // The filter narrows a long name down to few rows.
  const open = rows
    .filter(({ verdicts }) => verdicts!.state === 'pending')
    .sort((a, b) => b.label.length - a.label.length);
  const changed = gitIn(repo.path)(['diff', '--name-only', '-z', `${trunk.branch}...${open[0].head}`]).split('\0');
  samples["a row's diff"] = await timeDialog(window, open[0], 'd', changed);
  const clashing = open.find(({ order }) => order!.trunk_conflict ?? order!.conflicts_with.length > 0);
  if (!clashing) return samples;
  const { trunk_conflict, conflicts_with } = clashing.order!;
  const paths = trunk_conflict?.paths ?? conflicts_with.flatMap((conflict) => conflict.paths);
  return { ...samples, "a conflict's lines": await timeDialog(window, clashing, 'v', paths) };
}

async function launchTwice(build: Build, repo: string, document: StatusDocument) {
  const first = await withWindow(build, repo, (window) => timeLaunch(window, document, 'first launch'));
  return withWindow(build, repo, async (window) => ({
    ...first,
    ...(await timeLaunch(window, document, 'later launch')),
    ...(await timeLooks(window, document)),
  }));
}

export async function timeScreens({ repo, builds, runs }: CheckedFleet) {
  return runTrials(
    builds.map((build) => ({ via: 'window', build, run: () => launchTwice(afresh(build), repo, build.document) })),
    runs,
  );
}
