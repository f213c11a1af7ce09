import { Command } from 'commander';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { declareInputs } from '../../../main/hosts/cli/inputs';
import { confirmInput, repositoryInput } from '../../../shared/procedures/define';

const procedure = {
  input: () =>
    repositoryInput({
      name: z.string(),
      command: z.array(z.string()).default([]),
      older_than: z.string().optional(),
      limit: z.int().default(5),
      cache: z.boolean().default(true),
      force: z.boolean().default(false),
      method: z.enum(['merge', 'squash']).optional(),
      meta: z.record(z.string(), z.string()).optional(),
      repositories: z.array(z.string()).optional(),
      secret: z.string().optional(),
      confirm: confirmInput(),
    }),
};

function read(line) {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  const cli = { positionals: ['name', 'command'], options: { repositories: 'repo', secret: null } };
  const input = declareInputs(command, procedure, cli);
  command.parse(line.split(' '), { from: 'user' });
  return input();
}

test('derives arguments and options from the schema', () => {
  const options =
    '--older-than 1h --limit 3 --no-cache --force --method squash --meta a=b=c --meta d= --repo x --repo y';
  expect(read(`login ${options} -- ls --force -l`)).toEqual({
    name: 'login',
    command: ['ls', '--force', '-l'],
    older_than: '1h',
    limit: 3,
    cache: false,
    force: true,
    method: 'squash',
    meta: { a: 'b=c', d: '' },
    repositories: ['x', 'y'],
  });
});

test('leaves defaults to the schema', () => {
  expect(read('login')).toEqual({ name: 'login', cache: true });
});

test.each(['--force', 'a --limit x', 'a --method rebase', 'a --meta b', 'a --secret s', 'a --confirm x'])(
  'refuses %s',
  (line) => expect(() => read(line)).toThrow(/^error: /),
);
