import { type Command, InvalidArgumentError } from 'commander';
import { recoverAtStart } from './recovery';
import { addExamples, type Session } from './session';

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('Expected a port from 0 to 65535.');
  return Number(text);
}

/** With either of its hook options, `check` takes no files and speaks to Claude Code instead. */
function addHook(check: Command, session: Session): void {
  check.option('--hook', 'Answer a PreToolUse event of Claude Code, read from stdin');
  check.option('--hook-settings', 'Print the settings that make Claude Code run that hook');
  const speakInstead = (): void => {
    for (const files of check.registeredArguments) files.argOptional();
    check.action(async () => {
      if (check.args.length > 0) check.error('the hook takes no files');
      const { answerHook, printHookSettings } = await import('./hook');
      return check.opts().hook ? answerHook(session.cwd) : printHookSettings();
    });
  };
  check.on('option:hook', speakInstead).on('option:hook-settings', speakInstead);
}

/** The commands that start another host instead of calling one procedure. */
export function addHostCommands(program: Command, session: Session): void {
  const serve = program
    .command('serve')
    .description('Serve the cockpit to a browser, and the HTTP API, on loopback')
    .option('--port <number>', 'The port to listen on. 0 takes any free one', parsePort)
    .action(async ({ port }: { port?: number }) => {
      await recoverAtStart();
      await (await import('../http/serve')).serve({ cwd: session.cwd(), port, json: session.json });
    });
  addExamples(serve, ['agentwt serve --port 8741']);

  const mcp = program
    .command('mcp')
    .description('Answer a coding agent over the Model Context Protocol, on stdin and stdout')
    .action(async () => (await import('../mcp/server')).serveMcp(session.cwd()));
  addExamples(mcp, ['claude mcp add --scope user agentwt -- agentwt mcp']);

  // It runs any command, so it is kept out of the procedure table, which every other host serves.
  const exec = program.commands
    .find((command) => command.name() === 'set')!
    .command('exec <name> <command...>')
    .description('Run a command in each member of a set')
    .action(async (name: string, command: string[]) => {
      session.exitCode = await (await import('./set-exec')).execInSet(name, command, session);
    });
  addExamples(exec, ['agentwt set exec login -- git status --short']);

  addHook(
    program.commands.find((command) => command.name() === 'check')!,
    session,
  );
}
