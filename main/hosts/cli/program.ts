import { resolve } from 'node:path';
import { Command, CommanderError } from 'commander';
import { description, version } from '../../../package.json';
import { AgentwtError } from '../../../shared/errors';
import { type ProcedureName, procedures } from '../../../shared/procedures';
import type { CommandSpec, Procedure } from '../../../shared/procedures/define';
import { execute, reportFailure } from './execute';
import { addHostCommands } from './host-commands';
import { declareInputs } from './inputs';
import { printJson, write } from './print';
import { addExamples, type Session } from './session';

interface Entry {
  name: ProcedureName;
  procedure: Procedure;
  cli: CommandSpec;
  /** The option that picks it over the command's own procedure. */
  flag?: string;
}

/** The table's entries by the words of their command. */
function listCommands(): Map<string, Entry[]> {
  const commands = new Map<string, Entry[]>();
  for (const [name, procedure] of Object.entries(procedures) as [ProcedureName, Procedure][]) {
    if (!procedure.cli) continue;
    const [words = '', flag] = procedure.cli.command.split(' --');
    const entry = { name, procedure, cli: procedure.cli, flag };
    const others = commands.get(words) ?? [];
    commands.set(words, flag ? [...others, entry] : [entry, ...others]);
  }
  return commands;
}

function commandAt(program: Command, words: string[]): Command {
  return words.reduce(
    (parent, word) => parent.commands.find((child) => child.name() === word) ?? parent.command(word),
    program,
  );
}

function declare(command: Command, entries: Entry[], session: Session): void {
  const readers = entries.map(({ procedure, cli, flag }) => {
    if (flag) command.option(`--${flag}`, procedure.summary);
    return declareInputs(command, procedure, cli);
  });
  if (entries.some(({ procedure }) => procedure.effect === 'operation')) {
    command.option('-y, --yes', 'Go ahead without the question').option('--dry-run', 'Stop after the plan');
  }
  command.action(async () => {
    const options = command.opts<Record<string, boolean | undefined>>();
    const chosen = entries.findLastIndex(({ flag }) => !flag || options[flag]);
    const { json, cwd } = session;
    const { yes, dryRun } = options;
    const input = readers[chosen]!();
    const foreign = readers.flatMap((read) => Object.keys(read())).find((key) => !(key in input));
    if (foreign) command.error(`${foreign} does not go with \`${entries[chosen]!.cli.command}\``);
    session.exitCode = await execute({ name: entries[chosen]!.name, input, cwd: cwd(), json, yes, dryRun });
  });
}

function addProcedures(program: Command, argv: string[], session: Session): void {
  const examples = new Map<Command, string[]>();
  for (const [path, entries] of listCommands()) {
    const words = path.split(' ');
    const command = commandAt(program, words).description(entries[0]!.procedure.summary);
    for (const shown of new Set([command, commandAt(program, words.slice(0, 1))])) {
      examples.set(shown, [...(examples.get(shown) ?? []), ...entries.map(({ cli }) => cli.example)]);
    }
    // Building a schema takes time, so only a command that the call names gets its options.
    if (words.every((word) => argv.includes(word))) declare(command, entries, session);
  }
  for (const [command, lines] of examples) {
    addExamples(command, lines);
    if (!command.description()) command.description(command.commands.map((child) => child.name()).join(', '));
  }
}

function wrongCall({ code, message }: CommanderError): AgentwtError {
  const cause = code === 'commander.help' ? 'A command is missing.' : message.replace(/^error: /, '');
  return new AgentwtError('invalid_input', cause, 'Add --help to see how to call it.');
}

/** Runs one command line, and returns its exit code. */
export async function runCommandLine(argv: string[]): Promise<number> {
  const ownWords = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  const program = new Command('agentwt');
  const session: Session = {
    json: ownWords.includes('--json'),
    cwd: () => resolve(program.opts<{ C?: string }>().C ?? '.'),
    exitCode: 0,
  };
  let text = '';
  program
    .description(description)
    .version(version, '-V, --version', 'Print the version')
    .option('-C <dir>', 'Run as if started in this folder')
    .option('--json', 'Print one JSON document, for a failure too')
    .helpOption('-h, --help', 'Show how to call a command')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: (written) => (text += written),
      writeErr: (written) => write('stderr', written),
      outputError: () => {},
    })
    .exitOverride();
  addProcedures(program, ownWords, session);
  addHostCommands(program, session);
  addExamples(program, ['agentwt -C ~/code/shop status']);

  try {
    await program.parseAsync(argv, { from: 'user' });
    return session.exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) return reportFailure(error, session.json);
    if (error.exitCode !== 0) {
      const exitCode = await reportFailure(wrongCall(error), session.json);
      // To Claude Code, a hook's exit code 2 means "block the edit".
      return ownWords.includes('--hook') ? 1 : exitCode;
    }
    if (session.json) printJson(error.code === 'commander.version' ? { version } : { help: text });
    else write('stdout', text);
    return 0;
  }
}
