type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

export function matchesKeys(keys: string, press: KeyPress, mac: boolean): boolean {
  const parts = keys.split('+');
  const key = parts.at(-1)!;
  if (press.key.toLowerCase() !== key.toLowerCase()) return false;
  const [commandKey, otherKey] = mac ? [press.metaKey, press.ctrlKey] : [press.ctrlKey, press.metaKey];
  if (commandKey !== parts.includes('CmdOrCtrl') || otherKey) return false;
  // Many layouts need Shift or Option for a digit or a sign, so those count only with a letter or a named key.
  return !/^[a-z]/i.test(key) || (press.shiftKey === parts.includes('Shift') && !press.altKey);
}

export function keyCaps(keys: string, mac: boolean): string[] {
  const caps: Record<string, string> = mac
    ? { CmdOrCtrl: '⌘', Shift: '⇧', Backspace: '⌫' }
    : { CmdOrCtrl: 'Ctrl', Backspace: '⌫' };
  return keys.split('+').map((part) => caps[part] ?? part);
}
