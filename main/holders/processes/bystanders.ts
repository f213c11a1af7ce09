import { basename } from 'node:path';
import { lineageOf, type ProcessFacts, type ProcessTable } from './table';

const INTERPRETER = /^(node|MainThread|bun|deno|python[\d.]*)$/i;
const AGENT_OR_EDITOR =
  /^(claude|codex|aider|gemini|cursor(-agent)?|opencode|copilot|goose|amp|crush|qwen|droid|n?vim?|emacs|hx|code|zed)$/i;
// The command, the packaged or unpackaged app, or either behind node or npx.
const AGENTWT =
  /^((\S*\/)?(node|electron|npx|npm exec)( -\S+)* )?(\/((?! [/-]).)*\/|\S*\/)?(agentwt(\.cjs|@\S+)?|desktop\/main\.cjs)( -| [a-z]|$)/i;
const LAUNCHER = /^(agentwt.*|electron.*|npm.*|npx|node|MainThread)$/i;

/** The name that a user knows it by: an agent written in a scripting language goes by its script. */
export function nameOf({ name, command }: ProcessFacts): string {
  if (!INTERPRETER.test(name)) return name;
  const [program = name, ...args] = command.split(' ');
  const script = basename(args.find((arg) => !arg.startsWith('-')) ?? '').replace(/\.\w+$/, '');
  return AGENT_OR_EDITOR.test(script) ? script : name === 'MainThread' ? basename(program) : name;
}

function isAgentwt({ pid, name, command }: ProcessFacts): boolean {
  if (pid === process.pid || /^agentwt( helper.*)?$/i.test(name)) return true;
  return LAUNCHER.test(name) && AGENTWT.test(command.slice(0, 4096));
}

/** An editor or terminal that Agentwt opened is the user's. Only its git, with all that git starts, is its own. */
function belongsToAgentwt(lineage: ProcessFacts[]): boolean {
  if (isAgentwt(lineage[0]!)) return true;
  return lineage.some(({ name, command }, i) => {
    const parent = lineage[i + 1];
    const isHelper = name === 'git' || (name === parent?.name && command.includes(' --type='));
    return isHelper && parent !== undefined && isAgentwt(parent);
  });
}

/**
 * Leaves out Agentwt's processes, the shell that called it, and the rest of that shell's pipeline.
 * An agent or editor that called it still counts.
 */
export function withoutBystanders(table: ProcessTable, callers: Set<number>, pids: number[]): ProcessFacts[] {
  const pipeline = new Set([process.pid]);
  for (const writer of pipeline) for (const pid of pids) if (table.isPiped(writer, pid)) pipeline.add(pid);
  return pids.flatMap((pid) => {
    const lineage = lineageOf(table, pid);
    const [facts] = lineage;
    if (!facts || belongsToAgentwt(lineage)) return [];
    return (callers.has(pid) || pipeline.has(pid)) && !AGENT_OR_EDITOR.test(nameOf(facts)) ? [] : [facts];
  });
}
