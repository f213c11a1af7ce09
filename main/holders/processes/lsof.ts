import { resolvedPath } from '../../topology/layout';
import { runProgram } from '../run-program';
import { NO_SCAN, parseStartDate, type ProcessFacts, type ProcessTable } from './table';

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** In the C locale lsof escapes control characters and every byte beyond ASCII. */
function unescapeName(name: string): string {
  const bytes = name.replace(/\\(x[\da-f]{2}|[bfnrt\\])/g, (_match, code: string) => {
    return ESCAPES[code] ?? String.fromCharCode(Number.parseInt(code.slice(1), 16));
  });
  return Buffer.from(bytes, 'latin1').toString();
}

async function listOpen(selection: string[]): Promise<{ pid: number; name: string; path: string }[]> {
  const { stdout } = await runProgram('lsof', ['-n', '-P', '-w', '+c', '0', '-F', 'pcn', ...selection]);
  const open = [];
  let [pid, name] = [0, ''];
  for (const line of stdout.split('\n')) {
    if (line[0] === 'p') pid = Number(line.slice(1));
    else if (line[0] === 'c') name = unescapeName(line.slice(1));
    else if (line[0] === 'n') open.push({ pid, name, path: unescapeName(line.slice(1)) });
  }
  return open;
}

/** For macOS, which has no `/proc`. */
export async function readLsofProcesses(): Promise<ProcessTable> {
  const open = await listOpen(['-d', 'cwd']);
  if (open.length === 0) throw new Error('lsof listed no process');
  // After lsof, so that a process that it listed and ps does not has ended.
  const { stdout } = await runProgram('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,lstart=,command=']);
  const names = new Map(open.map(({ pid, name }) => [pid, name]));
  const processes = new Map<number, ProcessFacts & { started?: number; ended: boolean }>();
  for (const [, id, parent, state, start, command = ''] of stdout.matchAll(/^ *(\d+) +(\d+) (\S+) +(.{24}) +(.*)$/gm)) {
    const pid = Number(id);
    const name = names.get(pid) ?? command.split(' ', 1)[0]!.replace(/.*\//, '');
    const ended = state!.startsWith('Z');
    processes.set(pid, { pid, parent: Number(parent), name, command, started: parseStartDate(start!), ended });
  }
  return {
    ...NO_SCAN,
    folders: new Map(open.map(({ pid, path }) => [pid, path])),
    facts: (pid) => (processes.get(pid)?.ended ? undefined : processes.get(pid)),
    startedAs(pid, token) {
      const [known, date] = [processes.get(pid), parseStartDate(token)];
      if (known?.ended) return false;
      return known?.started === undefined || date === undefined ? undefined : known.started === date;
    },
    async lockers(paths) {
      const openers = new Map((await listOpen(['--', ...paths])).map(({ path, pid }) => [path, pid]));
      const held = paths.filter((path) => openers.has(resolvedPath(path)));
      return new Map(held.map((path) => [path, openers.get(resolvedPath(path))!]));
    },
  };
}
