import { type GitPlace, readGit, recordsOf } from './run';

/** A checkout's ignored paths. A folder that is ignored as a whole is one path that ends with `/`, and is not entered. */
export async function readIgnored(checkout: GitPlace): Promise<string[]> {
  const args = ['--git-dir=.git', 'ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];
  const listed = recordsOf(await readGit(checkout, args)).sort();
  // Git also lists a folder that merely holds nothing but ignored files. That counts only if it ignores itself, as `.venv` does.
  const selfIgnoring = new Set(
    listed.filter((path) => path.endsWith('/.gitignore')).map((path) => path.slice(0, -'.gitignore'.length)),
  );
  let whole: string | undefined;
  return listed.filter((path, i) => {
    if (whole && path.startsWith(whole)) return false;
    if (!path.endsWith('/')) return true;
    if (listed[i + 1]?.startsWith(path) && !selfIgnoring.has(path)) return false;
    whole = path;
    return true;
  });
}
