import { createStore } from '../kit/store';
import { NO_SELECTION, only, type Selection } from '../worktrees/selection';

export type Place = { page: 'needs_you' | 'settings' } | { page: 'repository'; repo: string; tab: string };

export const place = createStore<Place>({ page: 'needs_you' });
export const selection = createStore<Selection>(NO_SELECTION);

let lastShown: string | undefined;

/** Opens a tab of the repository that was shown last, or else of the first. */
export function showTabOfLast(repositories: { path: string }[], tab: string): void {
  show({ repo: (repositories.find(({ path }) => path === lastShown) ?? repositories[0])?.path, tab });
}

/** Opens a repository, on one of its rows or tabs. */
export function show({ repo, row, tab }: { repo?: string; row?: string; tab?: string }): void {
  if (!repo) return place.set({ page: tab === 'settings' ? 'settings' : 'needs_you' });
  lastShown = repo;
  const from = place.get();
  const previous = from.page === 'repository' ? from : undefined;
  if (row) selection.set({ ...only(row), sought: true });
  else if (previous?.repo !== repo) selection.set(NO_SELECTION);
  place.set({ page: 'repository', repo, tab: tab ?? ((!row && previous?.tab) || 'worktrees') });
}
