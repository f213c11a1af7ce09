import pLimit from 'p-limit';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { PlanSection, Refusal } from '../../shared/operations';
import { count, shellCommand } from '../../shared/text';
import { mayConfigure } from '../git/git-dirs';
import { CORES } from '../git/run';
import { carryEnvrcApproval, describeEnvrc } from '../migration/envrc';
import { bindHooksPath, describeHooks } from '../migration/hooks-path';
import type { Run } from '../operations/operation';
import type { Addition } from './additions';
import { copyIncludedFiles, hasIncludePatterns, INCLUDE_FILE } from './included-files';
import { runUserCommand } from './user-command';

/** What makes a new worktree ready to work in. */
export interface Preparation {
  addition: Addition;
  /** The checkout whose ignored files and direnv approval it gets. */
  source?: string;
  setup: string[];
}

interface Prepared {
  ok: boolean;
  sentences: string[];
}

export function planPreparation({ source, setup }: Omit<Preparation, 'addition'>): {
  lines: PlanSection['lines'];
  refusals: Refusal[];
} {
  const lines = setup.length > 0 ? [`Runs ${shellCommand(...setup)}`] : [];
  try {
    if (source && hasIncludePatterns(source)) lines.unshift(`Copies the ignored files that ${INCLUDE_FILE} matches`);
    return { lines, refusals: [] };
  } catch (error) {
    const remedy = error instanceof AgentwtError ? error.remedy : `Make ${INCLUDE_FILE} a readable file.`;
    return { lines, refusals: [{ code: 'include_unreadable', message: messageOf(error), remedy }] };
  }
}

/** Runs under the repository's lock, as it may write its configuration. */
export async function bindHooks({ addition: { commonDir, path }, source }: Preparation): Promise<string | undefined> {
  if (!mayConfigure(commonDir, 'hooksPath')) return undefined;
  return describeHooks(await bindHooksPath({ path: source ?? commonDir, commonDir }, path));
}

async function furnish({ addition: { path }, source }: Preparation, signal?: AbortSignal): Promise<Prepared> {
  if (!source) return { ok: true, sentences: [] };
  try {
    const copied = await copyIncludedFiles(source, path, signal);
    // The .envrc may be one of the copies.
    const envrc = describeEnvrc(await carryEnvrcApproval(source, path));
    const sentences = copied.length > 0 ? [`Copied ${count(copied.length, 'ignored file')}.`] : [];
    return { ok: true, sentences: envrc ? [...sentences, envrc] : sentences };
  } catch (error) {
    return {
      ok: false,
      sentences: [`The worktree stays, but its ignored files were not all copied: ${messageOf(error)}`],
    };
  }
}

/** Needs no lock. Set-up commands run one after another, so that their output can be read. */
export async function prepareAll(
  preparations: Preparation[],
  item: string,
  { signal, emit }: Pick<Run, 'signal' | 'emit'>,
): Promise<Prepared[]> {
  const inTurn = pLimit(CORES);
  const prepared = await Promise.all(preparations.map((one) => inTurn(furnish, one, signal)));
  for (const [i, { addition, source, setup }] of preparations.entries()) {
    const own = prepared[i]!;
    if (setup.length === 0 || !own.ok) continue;
    emit({ type: 'progress', message: `Setting up ${addition.label}` });
    emit({ type: 'output', item, text: `${addition.label}$ ${shellCommand(...setup)}\n` });
    const env = { AGENTWT_BRANCH: addition.branch, AGENTWT_PRIMARY: source ?? addition.commonDir };
    const { ok, summary } = await runUserCommand(setup, { cwd: addition.path, env, item, signal, emit });
    own.ok = ok;
    own.sentences.push(ok ? 'The set-up command passed.' : `The worktree stays, but is not set up: ${summary}.`);
  }
  return prepared;
}
