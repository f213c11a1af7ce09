import { Ban, Check, Folder, FolderGit2, FolderOpen, HardDrive, House, type LucideIcon, Shuffle } from 'lucide-react';
import type { ReactNode } from 'react';
import { whyHeld } from '../../shared/holder-words';
import type { MigrationPlan, MigrationStep } from '../../shared/migration';
import type { Row } from '../../shared/status';
import { show } from '../frame/navigation';
import { type Repository, whyNotFresh } from '../frame/repository';
import { Button } from '../kit/Button';
import { Tag } from '../kit/Mark';
import { baseName } from '../kit/words';
import { HolderMark } from '../worktrees/marks';
import { migrate } from './actions';
import { type Layout, nearPaths, type TreeLine, treeOf } from './model';

const MANNERS: Partial<Record<MigrationStep['action'], { icon: LucideIcon; words: string }>> = {
  move_via_staging: { icon: Shuffle, words: 'via staging' },
  copy_and_repair: { icon: HardDrive, words: 'other device' },
  none: { icon: Ban, words: 'blocked' },
};

export function PathChip({
  repo,
  row,
  icon: Icon = Folder,
}: {
  repo: Repository;
  row: Row;
  icon?: LucideIcon;
}): ReactNode {
  const path = nearPaths(row.id, repo.path);
  const name = baseName(path);
  return (
    <button type="button" className="place" title={row.id} onClick={() => show({ repo: repo.path, row: row.id })}>
      <Icon />
      <span className="clip muted">{path.slice(0, -name.length)}</span>
      <span className="clip">{name}</span>
    </button>
  );
}

function Way({ step }: { step?: MigrationStep }): ReactNode {
  const manner = step && MANNERS[step.action];
  const { staged = 0, unstaged = 0, untracked = 0, conflicted = 0 } = step?.dirty ?? {};
  const words = manner?.words ?? (staged + unstaged + untracked + conflicted > 0 ? 'with its edits' : undefined);
  return (
    <div className="way">
      <span className="unseen">belongs at</span>
      {words && (
        <span className="manner">
          {manner && <manner.icon />}
          {words}
        </span>
      )}
    </div>
  );
}

function Guides({ continues }: Pick<TreeLine, 'continues'>): ReactNode {
  return continues.map((goesOn, level) => (
    <span key={level} className={`guide ${goesOn ? 'goes-on' : ''} ${level === continues.length - 1 ? 'turns' : ''}`} />
  ));
}

function Line({ repo, line, step }: { repo: Repository; line: TreeLine; step?: MigrationStep }): ReactNode {
  const { name, row, continues } = line;
  if (!row || row.standing === 'canonical') {
    return (
      <li className="layout-line">
        <div className="branches">
          <Guides continues={continues} />
          {row ? (
            <button
              type="button"
              className="leaf"
              title={row.id}
              onClick={() => show({ repo: repo.path, row: row.id })}
            >
              <Check className="good" role="img" aria-label="in place" />
              <span className="clip">{name}</span>
            </button>
          ) : (
            <span className="leaf muted">
              <FolderOpen />
              <span className="clip">{name}</span>
            </span>
          )}
          {row?.session && <HolderMark holder={row.session} named />}
        </div>
      </li>
    );
  }
  const blocked = step?.outcome === 'blocked';
  const why = blocked ? step.refusals.map(({ message }) => nearPaths(message, repo.path)) : [];
  return (
    <li className={`layout-line moving ${blocked ? 'blocked' : ''}`} aria-label={row.label}>
      <div className="origin">
        <PathChip repo={repo} row={row} />
        <Way step={step} />
      </div>
      <div className="branches">
        <Guides continues={continues} />
        <span className="place vacant" title={row.expected_path}>
          <Folder />
          <span className="clip">{name}</span>
        </span>
        <small className="clip grow" title={step?.message}>
          {why.join(' ')}
        </small>
        <Button why={whyNotFresh(repo) ?? whyHeld(row)} onClick={() => migrate(repo, [row])}>
          Migrate
        </Button>
      </div>
    </li>
  );
}

/** The container as a tree, with an arrow into each place whose worktree is somewhere else. */
export function LayoutMap({
  repo,
  layout,
  plan,
}: {
  repo: Repository;
  layout: Layout;
  plan?: MigrationPlan;
}): ReactNode {
  const { atHome, misplaced } = layout;
  const steps = new Map(plan?.steps.map((step) => [step.from, step]));
  const primary = repo.document.rows.find(({ standing }) => standing === 'primary');
  const astray = primary?.diagnostics?.find(({ code }) => code === 'worktree.primary_on_non_trunk');
  const [sample] = [...atHome, ...misplaced];
  const container = plan?.container ?? sample?.expected_path?.slice(0, -sample.branch!.length - 1) ?? '';
  return (
    <section className={`layout-map ${misplaced.length === 0 ? 'settled' : ''}`} aria-label="Places">
      {misplaced.length > 0 && (
        <div className="layout-line captions">
          <h3>Where it is</h3>
          <h3>Where it belongs</h3>
        </div>
      )}
      <ul>
        {primary && (
          <li className="layout-line">
            <div className="branches">
              <span className="leaf" title={primary.id}>
                <House />
                <strong className="clip">{baseName(primary.id)}</strong>
              </span>
              <Tag tone={astray ? 'warn' : 'muted'} title={astray?.message}>
                {primary.label}
              </Tag>
              {astray && <small className="clip">The primary checkout is off the trunk.</small>}
            </div>
          </li>
        )}
        {sample && (
          <li className="layout-line">
            <div className="branches">
              <span className="leaf" title={container}>
                <FolderGit2 />
                <strong className="clip">{baseName(container)}</strong>
              </span>
            </div>
          </li>
        )}
        {treeOf([...atHome, ...misplaced]).map((line) => (
          <Line key={line.key} repo={repo} line={line} step={line.row && steps.get(line.row.id)} />
        ))}
      </ul>
    </section>
  );
}
