import { type GitPlace, readGit } from './run';

/**
 * Hands over each named object's content in turn and holds only one at a time. An object that is missing or larger
 * than `sizeLimit` comes as `undefined`. A name is an object id, or `TREE:PATH` with one character for each byte.
 */
export async function visitBlobs(
  place: GitPlace,
  names: string[],
  sizeLimit: number,
  visit: (content: Buffer | undefined, index: number) => void,
): Promise<void> {
  let index = 0;
  let header = '';
  let body: { parts?: Buffer[]; remaining: number } | undefined;

  const onOutput = (chunk: Buffer): void => {
    for (let at = 0; at < chunk.length;) {
      if (body) {
        const part = chunk.subarray(at, at + body.remaining);
        body.parts?.push(part);
        body.remaining -= part.length;
        at += part.length;
        if (body.remaining > 0) continue;
        visit(body.parts && (body.parts.length > 1 ? Buffer.concat(body.parts) : part).subarray(0, -1), index++);
        body = undefined;
        continue;
      }
      const end = chunk.indexOf('\n', at) + 1 || chunk.length;
      header += chunk.toString('latin1', at, end);
      at = end;
      if (/^\d+\n$/.test(header)) {
        const size = Number(header);
        body = { parts: size <= sizeLimit ? [] : undefined, remaining: size + 1 };
      } else if (header === `${names[index]} missing\n`) visit(undefined, index++);
      else continue;
      header = '';
    }
  };

  const input = Buffer.from(names.map((name) => `${name}\0`).join(''), 'latin1');
  await readGit(place, ['cat-file', '--batch=%(objectsize)', '--buffer', '-z'], { input, onOutput });
}
