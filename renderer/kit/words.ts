/** `delete_branch` is "Delete branch". */
export function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export const RESCUE_WORDS =
  'The rescue command commits a copy, untracked files included, to a branch of its own, and pushes it if there is a remote.';
