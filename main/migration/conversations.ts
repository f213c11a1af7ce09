import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../shared/settings';
import { count } from '../../shared/text';
import { claudeProfiles, codexHome, defaultClaudeProfile } from '../holders/agent-folders';
import { readRollout } from '../holders/codex/rollout';
import { searchRollouts, threadOf } from '../holders/codex/search';
import { resumeCommand } from '../holders/scene';
import { isInside, listFolder, lstatIfPresent } from '../system/files';
import type { Traveller } from './convoy';

// Claude cuts a longer folder name here, and adds a hash.
const LONGEST_PROJECT_NAME = 200;
const MOST_ROLLOUTS = 500;

function claudeLines(profile: string, { from, to }: Traveller): string[] {
  const projects = join(profile, 'projects');
  const name = from.replace(/[^a-zA-Z0-9]/g, '-');
  const stem = name.slice(0, LONGEST_PROJECT_NAME);
  const folders = name === stem ? [name] : listFolder(projects).filter((other) => other.startsWith(stem));
  const transcripts = folders
    .flatMap((folder) => listFolder(join(projects, folder)).map((file) => ({ folder, file })))
    .filter(({ file }) => file.endsWith('.jsonl'))
    .map(({ folder, file }) => ({ file, time: lstatIfPresent(join(projects, folder, file))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
  if (!transcripts[0]) return [];
  const claude = profile === defaultClaudeProfile() ? ['claude'] : ['env', `CLAUDE_CONFIG_DIR=${profile}`, 'claude'];
  const newest = resumeCommand(to, [...claude, '--resume'], transcripts[0].file.slice(0, -'.jsonl'.length));
  return [
    `Claude keeps ${count(transcripts.length, 'conversation')} under the old path, where \`claude --continue\` and the picker no longer look. Resuming by id works from Claude Code 2.1.223.`,
    ...(newest ? [`The newest: \`${newest}\``] : []),
  ];
}

/** Only rollouts that were written after the oldest of the worktrees was made can be theirs. Newest first. */
async function readCodexThreads(travellers: Traveller[]): Promise<{ id?: string; cwd?: string }[]> {
  const folder = join(codexHome(), 'sessions');
  if (travellers.length === 0 || !existsSync(folder)) return [];
  const since = Math.min(
    ...travellers.map(({ adminDir }) => lstatIfPresent(join(adminDir, 'commondir'))?.mtimeMs ?? 0),
  );
  const paths = await searchRollouts(folder, { writtenSince: since, changedSince: since, threads: [] });
  return paths
    .sort()
    .reverse()
    .slice(0, MOST_ROLLOUTS)
    .map((path) => ({ id: threadOf(path), cwd: readRollout(path).cwd }));
}

function codexLines(threads: { id?: string; cwd?: string }[], { from, to, adminDir }: Traveller): string[] {
  const own = [...new Set(threads.filter(({ cwd }) => cwd && isInside(cwd, from)).map(({ id }) => id))];
  const newest = resumeCommand(to, ['codex', 'resume'], own[0]);
  return [
    ...(newest
      ? [
          `Codex lists ${count(own.length, 'thread')} under the old path, which only \`codex resume --all\` still shows.`,
          `The newest: \`${newest}\``,
        ]
      : []),
    ...(existsSync(join(adminDir, 'codex-thread.json')) ? ['The Codex thread that owns it expects the old path.'] : []),
  ];
}

/** How a move changes the way that each worktree's past conversations are resumed. No transcript is touched. */
export async function readConversationNotes(travellers: Traveller[], settings: Settings): Promise<string[][]> {
  try {
    const [profiles, threads] = [claudeProfiles(settings), await readCodexThreads(travellers)];
    return travellers.map((one) => [
      ...profiles.flatMap((profile) => claudeLines(profile, one)),
      ...codexLines(threads, one),
    ]);
  } catch {
    return travellers.map(() => [
      "The agents' folders cannot be read. Any conversation held here is resumed by its id after the move.",
    ]);
  }
}
