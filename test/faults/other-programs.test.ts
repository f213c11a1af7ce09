// What the system and other programs print: /proc, lsof, ps, gh, direnv, Codex and a merge.
import { symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findProgram } from '../../main/details/find-program';
import { checksOf, listPullRequests } from '../../main/details/gh';
import { readLsofProcesses } from '../../main/holders/processes/lsof';
import { readProcessTable } from '../../main/holders/processes/read-table';
import { readEnvrcTrust } from '../../main/migration/envrc';
import { parseHunks } from '../../main/order/clashing-lines';
import { watchForMounts } from '../../main/system/mounts';
import { scratchRootsOf } from '../../main/topology/scratch-roots';
import { startDate, startProcess, startToken, writeFile } from '../support/agents';
import { agentwt } from '../support/cli';
import { sandbox } from '../support/isolate';
import { withMount } from '../support/mounts';
import { installProgram } from '../support/programs';
import { Checkout, makeRepo } from '../support/repo';
import { damagedLines, madeOf, oddText, runs, withBrokenBytes } from './fuzz';

const fuzz = (amount: number, ...property) => fc.assert(fc.asyncProperty(...property), runs(amount));
const newFolder = (name: string) => new Checkout(join(sandbox(), `x${name}`)).write({ '.envrc': '' }).path;

/** A program that prints what the test has last given it. */
function installEcho(name: string) {
  const file = join(sandbox(), `${name}.out`);
  installProgram(name, `cat '${file}'`);
  return (output: string | Buffer) => writeFile(file, output);
}

test('a process with any name, in any folder, is read alike by the system and by lsof and ps', async () => {
  const name = madeOf(') ', '(', ' Z ', '1', '\n', 'p1', '\\n');
  const folder = madeOf('\n', 'p1', 'n', '\\', '\\n', '\\x41', '\t', ' ', '€', '𝄞', '\r');
  let made = 0;
  await fuzz(3, name, folder, async (own, place) => {
    const cwd = newFolder(`${made++}${place}`);
    symlinkSync(findProgram('sh'), join(cwd, own));
    const { pid, stop } = await startProcess(cwd, [join(cwd, own), '-c', 'echo; read a; read b']);
    const [system, lsof] = [await readProcessTable(), await readLsofProcesses()];
    // On Linux, lsof itself misreads a name with brackets.
    for (const { folders, facts } of /[()]/.test(own) ? [system] : [system, lsof])
      expect([folders.get(pid), facts(pid)]).toMatchObject([cwd, { parent: process.pid, name: own }]);
    expect([system.startedAs(pid, startToken(pid)), lsof.startedAs(pid, startDate(pid))]).toEqual([true, true]);
    await stop();
  });
});

test('damaged output of lsof or ps never makes a listed process count as another', async () => {
  const [lsof, ps] = ['lsof', 'ps'].map(installEcho);
  const started = 'Tue Sep  8 09:14:03 2020';
  const outputs = ['p7\ncnode\nfcwd\nn/shop\\xc3\\xa9\n', `    7     1 Ss   ${started} node a\n`];
  await fuzz(20, ...outputs.map(withBrokenBytes), async (open, listed) => {
    lsof(Buffer.concat([Buffer.from('p900\ncsh\nfcwd\nn/cart\np8\n'), open]));
    ps(Buffer.concat([listed, Buffer.from(`\n  900     1 S    ${started} sh\n`)]));
    const table = await readLsofProcesses();
    expect([table.folders.get(900), table.startedAs(900, started)]).toEqual(['/cart', true]);
  });
});

test('a mount with any name is found', async (context) => {
  await withMount(context, newFolder(''), async () => {});
  await fuzz(5, fc.oneof(oddText, madeOf('\\040', '\\', '0', ' ')), async (name) => {
    const at = newFolder(name);
    await withMount(context, at, async () => expect(watchForMounts(sandbox()).found).toEqual([at]));
  });
});

test("gh's answer is a list of pull requests, or an error that says it is none", async () => {
  const gh = installEcho('gh');
  const head = { headRefName: 'cart', headRefOid: 'f', isDraft: false, isCrossRepository: false };
  const listed = { number: 1, title: 'Cart', url: 'https://example.invalid/1', state: 'OPEN', ...head };
  await fuzz(25, damagedLines([{ ...listed, statusCheckRollup: [{ conclusion: 'FAILURE' }] }]), async (output) => {
    gh(output);
    await listPullRequests('gh', sandbox()).then(
      ({ open }) => expect(open.map(checksOf)).not.toContain('passing'),
      ({ message }) => expect(message).toBe('its answer is not a list of pull requests'),
    );
  });
});

test('only the word of direnv about this very file counts as an approval', async () => {
  const [direnv, checkout] = [installEcho('direnv'), newFolder('')];
  const words = fc.constantFrom('true', '0', '1', '2', 'false', 'constructor', '');
  await fuzz(20, fc.oneof(fc.constant(''), oddText), words, async (other, word) => {
    direnv(`Loaded RC allowed true\nFound RC path ${checkout}/x${other}y/../.envrc\nFound RC allowed ${word}\n`);
    const meant = { true: 'allowed', 0: 'allowed', 2: 'denied', constructor: 'unset' }[word] ?? 'unset';
    expect(await readEnvrcTrust(checkout)).toBe(/[\n\r\u2028]/.test(other) ? 'unset' : meant);
  });
});

test("Codex's root of worktrees is read from any spelling of its line", () => {
  const [space, quote] = [fc.constantFrom('', ' ', '\t '), fc.constantFrom('"', "'")];
  const [name, end] = [madeOf('a', ' ', '#', '=', '€'), fc.constantFrom('', '\n', '\r\n', ' # "note"\n')];
  const before = fc.constantFrom('', '\uFEFF', '[desktop]\r\n', '# git-worktree-root = "/old"\n', 'desktop.');
  fc.assert(
    fc.property(before, space, quote, name, end, (start, gap, mark, own, rest) => {
      writeFile(
        join(homedir(), '.codex/config.toml'),
        `${start}git-worktree-root${gap}=${gap}${mark}/${own}${mark}${rest}`,
      );
      const roots = scratchRootsOf(join(sandbox(), 'shop')).filter(({ tool }) => tool === 'codex');
      expect(roots.slice(1)).toEqual([{ path: `/${own}`, tool: 'codex' }]);
    }),
    runs(40),
  );
});

test("conflict markers give back both sides, whatever looks like another merge's markers", () => {
  const side = fc.array(fc.constantFrom('a', 'b', '', '<<<<<<< HEAD', '>>>>>>> topic', '========'), { maxLength: 4 });
  fc.assert(
    fc.property(fc.array(fc.record({ shared: side, other: side, row: side }), { maxLength: 4 }), (parts) => {
      const merged = parts.flatMap(({ shared, other, row }) => [
        shared,
        '<<<<<<< 1',
        other,
        '=======',
        row,
        '>>>>>>> 2',
      ]);
      const own = parts.flatMap(({ shared, row }) => [...shared, ...row]);
      const hunks = parseHunks(merged.flat(), own, { other: '1', row: '2' });
      expect(hunks.map(({ other, row, line }) => [other, own.slice(line - 1, line - 1 + row.length)])).toEqual(
        parts.map(({ other, row }) => [other, row]),
      );
    }),
    runs(200),
  );
});

test('gh is asked for no more pull requests than the limits', async () => {
  installProgram('gh', `echo "$4 $6" >> '${sandbox()}/asked'; echo '[]'`);
  await listPullRequests('gh', sandbox());
  expect(new Checkout(sandbox()).read('asked').trim().split('\n').sort()).toEqual(['closed 200', 'open 300']);
});

test('whatever event it is given, the hook succeeds and gives no decision', async () => {
  const repo = makeRepo({ f: 'base\n' });
  repo.worktree('other').write({ f: 'other\n' });
  const event = { hook_event_name: 'PreToolUse', cwd: repo.path, tool_input: { file_path: 'f' } };
  await fuzz(10, damagedLines(event), async (input) => {
    const { code, stdout, stderr } = agentwt(repo, ['check', '--hook'], { input });
    const context = { hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext: expect.any(String) } };
    expect([code, stderr, stdout && JSON.parse(stdout)]).toEqual([0, '', stdout && context]);
  });
});
