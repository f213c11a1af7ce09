import { FolderClock, FolderInput, FolderTree, FolderX, GitCommitHorizontal, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { toErrorBody } from '../../shared/errors';
import type { MigrationPlan } from '../../shared/migration';
import { whyHeld } from '../../shared/holder-words';
import type { Row } from '../../shared/status';
import { count } from '../../shared/text';
import { type Repository, whyNotFresh } from '../frame/repository';
import { useRead } from '../host/calls';
import { Button } from '../kit/Button';
import { Empty, FailureNote, Note } from '../kit/states';
import { locate, migrate, repair } from './actions';
import './layout.css';
import { LayoutMap, PathChip } from './LayoutMap';
import { type Layout, layoutOf, needsRepair } from './model';

function Headline({ layout, plan }: { layout: Layout; plan?: MigrationPlan }): ReactNode {
  const { atHome, misplaced, broken } = layout;
  const away = misplaced.length;
  const settled =
    broken.length > 0
      ? `${count(broken.length, 'worktree needs', 'worktrees need')} repair`
      : 'Everything is where it belongs';
  return (
    <div className="grow">
      <h2 className="headline">
        {away > 0 ? `${count(away, 'worktree belongs', 'worktrees belong')} somewhere else` : settled}
      </h2>
      <p className="muted">
        {away > 0 && plan?.blocked ? `${count(plan.blocked, 'is', 'are')} blocked. ` : ''}
        {away > 0
          ? 'A move takes edits and ignored files along, is verified, and can be undone.'
          : `${count(atHome.length, 'worktree is', 'worktrees are')} in place, each in the folder that its branch names.`}
      </p>
    </div>
  );
}

function describe(row: Row): { icon: LucideIcon; words: string } {
  const { standing, tool, diagnostics = [] } = row;
  if (standing === 'missing') return { icon: FolderX, words: 'Its folder is gone, or was moved by hand.' };
  if (needsRepair(row)) return { icon: FolderX, words: 'Its folder no longer points back to the repository.' };
  if (standing === 'detached')
    return { icon: GitCommitHorizontal, words: 'On no branch, so it has no place of its own.' };
  if (standing !== 'ephemeral') return { icon: FolderTree, words: diagnostics[0]?.message ?? 'It belongs to a set.' };
  return {
    icon: FolderClock,
    words: `${tool ? `Scratch worktree of ${tool}` : 'In a temporary folder'}. Moves only on request.`,
  };
}

function Others({ repo, title, rows }: { repo: Repository; title: string; rows: Row[] }): ReactNode {
  if (rows.length === 0) return null;
  const stale = whyNotFresh(repo);
  return (
    <section className="layout-others" aria-label={title}>
      <h3>
        {title} <span className="count">{rows.length}</span>
      </h3>
      <ul className="card">
        {rows.map((row) => {
          const { icon, words } = describe(row);
          return (
            <li key={row.id} className={needsRepair(row) ? 'broken' : undefined} aria-label={row.label}>
              <PathChip repo={repo} row={row} icon={icon} />
              <div className="cluster">
                <strong className="clip">{row.label}</strong>
                <small className="clip grow" title={row.diagnostics?.[0]?.message}>
                  {words}
                </small>
                {row.standing === 'missing' && (
                  <Button look="quiet" why={stale} onClick={() => void locate(repo.path, row)}>
                    Locate…
                  </Button>
                )}
                {needsRepair(row) && (
                  <Button why={stale} onClick={() => repair(repo.path, row.id)}>
                    Repair
                  </Button>
                )}
                {row.standing === 'ephemeral' && !needsRepair(row) && (
                  <Button look="quiet" why={stale ?? whyHeld(row)} onClick={() => migrate(repo, [row])}>
                    Migrate…
                  </Button>
                )}
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

export function LayoutTab({ repo }: { repo: Repository }): ReactNode {
  const layout = layoutOf(repo.document);
  const { atHome, misplaced, broken, apart } = layout;
  // Planning walks each misplaced folder, so it is repeated only for a change that can alter the picture.
  const version = misplaced.map(({ id, diagnostics, unsafe_reasons }) => [
    id,
    diagnostics,
    unsafe_reasons.map(({ code }) => code),
  ]);
  const planning = useRead(
    'migration_plan',
    { repo: repo.path },
    { enabled: misplaced.length > 0, version, fresh: true },
  );
  const plan = misplaced.length > 0 ? planning.data : undefined;

  if (atHome.length + misplaced.length + broken.length + apart.length === 0) {
    return (
      <Empty icon={FolderTree} title="No linked worktrees yet">
        Each belongs beside the repository, in a folder named after its branch. This page shows those that are not.
      </Empty>
    );
  }
  return (
    <div className="layout-page scroller">
      <div className="cluster">
        <Headline layout={layout} plan={plan} />
        {misplaced.length > 0 && (
          <Button look="primary" icon={FolderInput} why={whyNotFresh(repo)} onClick={() => migrate(repo)}>
            Migrate all…
          </Button>
        )}
      </div>
      {misplaced.length > 0 && planning.error && <FailureNote error={toErrorBody(planning.error)} />}
      {repo.document.diagnostics.map(({ code, message, remedy }) => (
        <Note key={code + message} tone="warn" remedy={<code>{remedy}</code>}>
          {message}
        </Note>
      ))}
      <Others repo={repo} title="Needs repair" rows={broken} />
      <LayoutMap repo={repo} layout={layout} plan={plan} />
      <Others repo={repo} title="Left where they are" rows={apart} />
    </div>
  );
}
