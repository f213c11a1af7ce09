import { dirname, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { CheckReport } from '../../../shared/agents';
import { describeChange, describeClash, describeWorker } from '../../../shared/check-words';
import { AgentwtError, toErrorBody } from '../../../shared/errors';
import { callProcedure } from '../../procedures';
import { lstatIfPresent } from '../../system/files';
import { escapeText, toSafeJson } from './escape';
import { write } from './print';

const MOST_WORKTREES_NAMED = 8;
const LONGEST_LINE = 600;
const PATIENCE_SECONDS = 8;

// Exit code 2 would block the edit, and `|| true` keeps even a broken installation from giving it.
const HOOK = { type: 'command', command: 'agentwt check --hook || true', timeout: PATIENCE_SECONDS + 2 };
const SETTINGS = { hooks: { PreToolUse: [{ matcher: 'Edit|Write|NotebookEdit', hooks: [HOOK] }] } };

interface ToolUse {
  hook_event_name?: string;
  cwd?: string;
  tool_input?: { file_path?: string; notebook_path?: string };
}

export function printHookSettings(): void {
  write('stdout', `${toSafeJson(SETTINGS, 2)}\n`);
}

/** Statements, not orders: Claude Code distrusts context that reads like an instruction. */
function warningOf({ files: [file], findings }: CheckReport): string[] {
  const others = file!.others.filter(({ shared }) => !shared);
  const lines = others.slice(0, MOST_WORKTREES_NAMED).map((other) => {
    const worker = describeWorker(other);
    const who = `${JSON.stringify(other.label)} in ${JSON.stringify(other.row)}${worker ? ` (${JSON.stringify(worker)})` : ''}`;
    return `- ${who} ${describeChange(other)}: ${describeClash(other)}.`;
  });
  return [
    ...(lines.length > 0
      ? [`Agentwt: other worktrees have unlanded changes to ${JSON.stringify(file!.path)}.`, ...lines]
      : []),
    ...(others.length > lines.length ? [`- ${others.length - lines.length} more, which \`agentwt check\` lists.`] : []),
    ...findings.slice(0, 1).map((finding) => `Agentwt could not check every worktree. ${finding}`),
  ];
}

function nearestFolder(file: string): string {
  const parent = dirname(file);
  return parent === file || lstatIfPresent(parent) ? parent : nearestFolder(parent);
}

async function checkToolUse(cwd: () => string): Promise<string[]> {
  const use = JSON.parse(await text(process.stdin)) as ToolUse;
  const name = use.tool_input?.file_path ?? use.tool_input?.notebook_path;
  if (!name || (use.hook_event_name ?? 'PreToolUse') !== 'PreToolUse') return [];
  const file = resolve(use.cwd ?? cwd(), name);
  const waiting = new AbortController();
  const late = new AgentwtError('timeout', `It took more than ${PATIENCE_SECONDS} seconds.`, '');
  setTimeout(() => waiting.abort(late), PATIENCE_SECONDS * 1000).unref();
  // The file decides which worktree this is: a session can edit outside the folder that it stands in.
  return warningOf(
    await callProcedure('check', { files: [file] }, { cwd: nearestFolder(file), signal: waiting.signal }),
  );
}

/** Answers one PreToolUse event of Claude Code with context alone. It gives no decision, and never fails. */
export async function answerHook(cwd: () => string): Promise<void> {
  const lines = await checkToolUse(cwd).catch((failure: unknown) => {
    const { code, message } = toErrorBody(failure);
    const isOutside = code === 'not_a_repository' || code === 'invalid_input';
    return isOutside ? [] : [`Agentwt could not check this file against other worktrees. ${message}`];
  });
  if (lines.length === 0) return;
  const additionalContext = lines.map((line) => escapeText(line).slice(0, LONGEST_LINE)).join('\n');
  write('stdout', `${toSafeJson({ hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext } })}\n`);
}
