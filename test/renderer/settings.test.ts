import fc from 'fast-check';
import { expect, it } from 'vitest';
import { splitCommand } from '../../renderer/settings/command-words';
import { changeOf, groupsOf } from '../../renderer/settings/fields';
import { DEFAULT_SETTINGS } from '../../shared/settings-defaults';
import { shellCommand } from '../../shared/text';

it('reads back any command as it shows it', () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab \'"\\$&|;é') });
  fc.assert(
    fc.property(fc.array(word), (words) => void expect(splitCommand(shellCommand(...words))).toEqual(words)),
    { seed: 1, numRuns: 500 },
  );
});

it('reads commands as people type them', () => {
  expect(splitCommand('  npm  run "my test" a\\ b ')).toEqual(['npm', 'run', 'my test', 'a b']);
  expect(splitCommand('C:\\Tools\\code.exe -n')).toEqual(['C:\\Tools\\code.exe', '-n']);
});

it('names what it cannot read', () => {
  expect(() => splitCommand('npm "test')).toThrow('quote is not closed');
  expect(() => splitCommand('npm ci && npm test')).toThrow('&& would be a plain argument');
});

it('gives a place to a setting that no group names', () => {
  expect(groupsOf(['noise', 'view', 'brand_new'])).toEqual([
    ['Judging', ['noise']],
    ['Other', ['brand_new']],
  ]);
});

it('overrides a setting for one repository only', () => {
  const current = { ...DEFAULT_SETTINGS, repositories: [{ path: '/a', noise: ['x'] }, { path: '/b' }] };
  expect(changeOf(current, 'merge_method', 'squash', '/a')).toEqual({
    repositories: [{ path: '/a', noise: ['x'], merge_method: 'squash' }, { path: '/b' }],
  });
});
