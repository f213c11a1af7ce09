import { expect, it } from 'vitest';
import { keyCaps, matchesKeys } from '../../renderer/commands/keys';
import { acceleratorOf, commandList, commands } from '../../shared/commands';

const press = (key: string, held = {}) => ({
  key,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
  ...held,
});

it('gives no two commands the same keys', () => {
  const keys = commandList.flatMap(([, command]) => command.keys ?? []);
  expect(new Set(keys).size).toBe(keys.length);
});

it('takes Command on a Mac and Control elsewhere', () => {
  expect(matchesKeys('CmdOrCtrl+K', press('k', { metaKey: true }), true)).toBe(true);
  expect(matchesKeys('CmdOrCtrl+K', press('k', { ctrlKey: true }), true)).toBe(false);
  expect(matchesKeys('CmdOrCtrl+K', press('k', { ctrlKey: true }), false)).toBe(true);
  expect(keyCaps('CmdOrCtrl+Shift+O', true)).toEqual(['⌘', '⇧', 'O']);
});

it('tells a letter from its shifted and its copying form', () => {
  expect(matchesKeys('C', press('C', { shiftKey: true }), false)).toBe(false);
  expect(matchesKeys('Shift+C', press('C', { shiftKey: true }), false)).toBe(true);
  expect(matchesKeys('C', press('c', { ctrlKey: true }), false)).toBe(false);
});

it('takes a sign that the layout reaches through Shift', () => {
  expect(matchesKeys('/', press('/', { shiftKey: true }), false)).toBe(true);
});

it('leaves the keys that typing needs out of the native menus', () => {
  expect([commands.palette, commands.diff, commands.remove].map(acceleratorOf)).toEqual([
    'CmdOrCtrl+K',
    undefined,
    undefined,
  ]);
});
