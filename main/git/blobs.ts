import type { GitPlace } from './run';
import { GitSession } from './session';

const LARGEST_BLOB = 8 * 2 ** 20;

export function blobReader(): (chunk: Buffer) => (Buffer | undefined)[] {
  let header = '';
  let body: { parts?: Buffer[]; remaining: number } | undefined;
  return (chunk) => {
    const blobs: (Buffer | undefined)[] = [];
    for (let at = 0; at < chunk.length;) {
      if (body) {
        const part = chunk.subarray(at, at + body.remaining);
        body.parts?.push(part);
        body.remaining -= part.length;
        at += part.length;
        if (body.remaining > 0) continue;
        blobs.push(body.parts && (body.parts.length > 1 ? Buffer.concat(body.parts) : part).subarray(0, -1));
        body = undefined;
        continue;
      }
      const end = chunk.indexOf('\n', at) + 1 || chunk.length;
      header += chunk.toString('latin1', at, end);
      at = end;
      if (/^\d+\n$/.test(header)) {
        const size = Number(header);
        body = { parts: size <= LARGEST_BLOB ? [] : undefined, remaining: size + 1 };
      } else if (header.endsWith(' missing\n')) blobs.push(undefined);
      else continue;
      header = '';
    }
    return blobs;
  };
}

export class Blobs extends GitSession<Buffer | undefined> {
  constructor(place: () => GitPlace) {
    super(place, { args: ['cat-file', '--batch=%(objectsize)', '-z'], reader: blobReader, questionsPerProcess: 400 });
  }

  /** By object id or `TREE:PATH`. A blob that is missing or larger than 8 MB comes as `undefined`. */
  read(name: string): Promise<Buffer | undefined> {
    return this.ask(`${name}\0`);
  }
}
