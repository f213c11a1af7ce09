import type { BytePath } from './paths';
import type { GitPlace } from './run';
import { fieldReader, GitSession } from './session';

function valueReader(): (chunk: Buffer) => string[] {
  const readFields = fieldReader();
  let seen = 0;
  // Each answer is the path, the attribute and its value.
  return (chunk) => readFields(chunk).filter(() => ++seen % 3 === 0);
}

/** The `merge` attribute of paths, as a merge in this checkout would see it. */
export class MergeAttributes extends GitSession<string> {
  constructor(checkout: GitPlace) {
    super(() => ({ ...checkout, env: { ...checkout.env, GIT_FLUSH: '1' } }), {
      args: ['check-attr', '--stdin', '-z', 'merge'],
      reader: valueReader,
      questionsPerProcess: Infinity,
    });
  }

  /** `unspecified`, `set`, `unset`, or the name of a driver. */
  of(path: BytePath): Promise<string> {
    return this.ask(`${path}\0`);
  }
}
