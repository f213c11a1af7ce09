/** Who holds a worktree lock whose reason Claude Code wrote. */
export function parseClaudeLock(reason: string | undefined): { name: string; pid: number; token?: string } | undefined {
  const match = /^claude (?:session|agent) (.{1,255}) \(pid (\d{1,10})(?: start (.+))?\)$/s.exec(reason?.trim() ?? '');
  return match ? { name: match[1]!, pid: Number(match[2]), token: match[3] } : undefined;
}
