export interface ProcessFacts {
  pid: number;
  parent: number;
  name: string;
  /** Its program and arguments, joined by spaces. Never shown: it may hold secrets. */
  command: string;
}

/** The system's processes, as far as we may read them. */
export interface ProcessTable {
  /** The working directory by pid. Absent where the system offers no scan. */
  folders?: Map<number, string>;
  /** Absent when it has ended. */
  facts(pid: number): ProcessFacts | undefined;
  /** Whether the process with this pid has this start token. Absent when that cannot be told. */
  startedAs(pid: number, token: string): boolean | undefined;
  /** Whether pids of this domain, as Claude Code names it, are the pids that we see. */
  sharesDomain(domain: string): boolean;
  /** The processes that hold these files, by path. It takes no lock itself. Absent when that cannot be told. */
  lockers(paths: string[]): Promise<Map<string, number> | undefined>;
  /** Whether `reader` reads what `writer` prints, as in a shell pipeline. */
  isPiped(writer: number, reader: number): boolean;
}

export const NO_SCAN: ProcessTable = {
  facts: () => undefined,
  startedAs: () => undefined,
  sharesDomain: (domain) => domain.startsWith(process.platform),
  lockers: async () => undefined,
  isPiped: () => false,
};

/** A token in the form of `ps -o lstart`, in UTC. */
export function parseStartDate(token: string): number | undefined {
  return /^\w{3} +\w{3} +\d+ +[\d:]{8} +\d{4}$/.test(token.trim()) ? Date.parse(`${token} UTC`) : undefined;
}

/** The process itself, then its parents. */
export function lineageOf(table: ProcessTable, pid: number): ProcessFacts[] {
  const lineage: ProcessFacts[] = [];
  for (let next = table.facts(pid); next && !lineage.includes(next); next = table.facts(next.parent))
    lineage.push(next);
  return lineage;
}
