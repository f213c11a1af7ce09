/** A desktop entry unescapes its value first, and then splits it into quoted words. */
function quote(word: string): string {
  const quoted = word.replace(/["`$\\]/g, '\\$&');
  return `"${quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%')}"`;
}

/** The file that makes a Linux desktop run `command` at login. */
export function autostartEntry(command: string[]): string {
  return ['[Desktop Entry]', 'Type=Application', 'Name=Agentwt', `Exec=${command.map(quote).join(' ')}`, ''].join('\n');
}
