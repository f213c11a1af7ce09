import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { plan } from '../support/operate';
import type { Checkout } from '../support/repo';
import { listProjects, makeProject, makeWorkspace } from './workspace';

const aliases = async (at: Checkout) => (await call(at, 'set_list')).repositories.map(({ alias }) => alias);

const JSON_TEXT =
  '{\n\t"projects": {\n"api": "u",\n"site": {"repo": "u", "path": "./web/", "tags": ["a:"]}\n},\n"ignore": []\n}\n';
const YAML_TEXT = '# Acme\nprojects:\n  api: git@example.invalid:a.git\n  site:\n    repo: u\n    path: web\n';
const SAVINGS = {
  clean: (text: string) => text,
  'BOM and CRLF': (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'empty lines': (text: string) => `\n${text.replaceAll('\n', '\n\n')}`.trimEnd(),
};

test.each(Object.entries(SAVINGS))('every spelling reads alike: %s', async (_, save) => {
  const { acme, web } = makeWorkspace();
  acme.write({ '.meta': null });
  for (const name of ['.meta', '.meta.json', '.meta.yaml', '.meta.yml']) {
    acme.write({ [name]: save(name.endsWith('ml') ? YAML_TEXT : JSON_TEXT) });
    expect(await aliases(web)).toEqual(['api', 'web']);
    const { plan: made } = await plan(acme, 'set_create', { name: 'x', repositories: ['site'] });
    expect(made.items[0]!.sections[0]!.lines).toEqual([expect.stringMatching(/^web: /)]);
    acme.write({ [name]: null });
  }
});

test('nested workspaces are walked whether or not they say so, and the nearest one counts', async () => {
  const { acme, web } = makeWorkspace();
  const core = makeProject('acme/web/core');
  listProjects(web, 'core', 'self');
  symlinkSync('.', join(web.path, 'self'));
  mkdirSync(join(core.path, '.meta'));
  expect(await aliases(acme)).toEqual(['api', 'web', 'web/core']);
  expect(await aliases(core)).toEqual(['.', 'core']);
});

test('the root is META_WORKTREES, then worktrees_dir, then .worktrees', async () => {
  const { acme } = makeWorkspace();
  const root = async () => (await call(acme, 'set_list')).root;
  expect(await root()).toBe(join(acme.path, '.worktrees'));
  acme.write({ '.meta': '{"worktrees_dir": "tasks"}' });
  expect(await root()).toBe(join(acme.path, 'tasks'));
  process.env.META_WORKTREES = join(sandbox(), 'shared');
  expect(await root()).toBe(join(sandbox(), 'shared'));
});

test.each([
  ['{"projects": {"../api": "u"}}', /leaves the workspace/],
  ['{"projects": {"a": {"path": "/srv/a"}}}', /leaves the workspace/],
  ['{"projects": {"a": {"path": "x\\\\..\\\\..\\\\a"}}}', /leaves the workspace/],
  ['{"projects": {"out/a": "u"}}', /leaves the workspace by a link/],
  ['{"worktrees_dir": "../sets"}', /worktrees_dir.*leaves the workspace/],
  ['{"projects": {"api": "u", "api": "v"}}', /appears twice/],
  ['{"projects": {"api": "u", "api/inner": "v"}}', /overlap/],
  ['{"projects": ["api"]}', /not a map/],
  ['{"projects": {', /Cannot use .*\.meta: .*JSON/],
  ['\n', /it is empty/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
])('refuses %s, and names the cause', async (text, cause) => {
  const { acme } = makeWorkspace();
  symlinkSync(sandbox(), join(acme.path, 'out'));
  acme.write({ '.meta': text });
  await expect(plan(acme, 'set_create', { name: 'x' })).rejects.toThrow(cause);
});

test('two files in one folder are an error', async () => {
  const { acme } = makeWorkspace();
  await expect(aliases(acme.write({ '.meta.yaml': YAML_TEXT }))).rejects.toThrow(/Both .*\.meta and .*\.meta\.yaml/);
});

test('a project that is not there is named, and left out', async () => {
  const acme = listProjects(makeWorkspace().acme, 'api', 'docs');
  const named = [expect.stringMatching(/^The project docs is left out/)];
  expect((await call(acme, 'set_list')).findings).toEqual(named);
  expect((await plan(acme, 'set_create', { name: 'x' })).plan.notes).toEqual(named);
});
