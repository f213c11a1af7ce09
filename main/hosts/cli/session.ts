import type { Command } from 'commander';

/** What every command is given, and where it leaves its exit code. */
export interface Session {
  json: boolean;
  cwd(): string;
  exitCode: number;
}

export function addExamples(command: Command, examples: string[]): Command {
  return command.addHelpText('after', `\nExample:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}
