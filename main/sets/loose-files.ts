import { join, relative } from 'node:path';
import { isInside, listFolder } from '../system/files';

/** What a set's folder holds besides its members and the folders that lead to them. A folder counts as one. */
export function listLoose(top: string, members: string[], folder = top): string[] {
  if (members.includes(folder)) return [];
  return listFolder(folder).flatMap((name) => {
    const path = join(folder, name);
    return members.some((member) => isInside(member, path)) ? listLoose(top, members, path) : [relative(top, path)];
  });
}
