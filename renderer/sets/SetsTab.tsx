import { Boxes, Plus, TimerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SetList } from '../../shared/sets';
import { count } from '../../shared/text';
import { CommandHint } from '../commands/handlers';
import { showNewSet } from '../create/NewSet';
import type { Repository } from '../frame/repository';
import { useRead } from '../host/calls';
import { Button } from '../kit/Button';
import { Answer, Empty, Note } from '../kit/states';
import { prune } from './actions';
import { SetCard } from './SetCard';

function Sets({ repo, list, version }: { repo: string; list: SetList; version: unknown }): ReactNode {
  const { root, sets, findings } = list;
  const create = (
    <Button
      look={sets.length === 0 ? 'primary' : 'plain'}
      icon={Plus}
      hint={<CommandHint command="new_set" />}
      onClick={() => showNewSet(repo)}
    >
      New set…
    </Button>
  );
  const unread = findings.length > 0 && (
    <details>
      <summary className="muted">{count(findings.length, 'finding')}</summary>
      <div className="stack">
        {findings.map((finding) => (
          <Note key={finding} tone="warn">
            {finding}
          </Note>
        ))}
      </div>
    </details>
  );
  if (sets.length + findings.length === 0) {
    return (
      <Empty icon={Boxes} title="No sets yet" actions={create}>
        A set gives one task a worktree in each of several repositories, created and removed as one.
      </Empty>
    );
  }
  return (
    <div className="scroller" tabIndex={-1} data-home-focus>
      <div className="column sets">
        <div className="cluster">
          <div className="grow">
            <h2 className="headline" title={`New sets go to ${root}`}>
              {count(sets.length, 'set')}
            </h2>
            <p className="muted">A set gives one task a worktree in each of several repositories.</p>
          </div>
          <Button icon={TimerOff} hint={<CommandHint command="prune" />} onClick={() => prune(repo)}>
            Prune…
          </Button>
          {create}
        </div>
        {unread}
        {sets.map((set) => (
          <SetCard key={set.path} repo={repo} set={set} version={version} />
        ))}
      </div>
    </div>
  );
}

export function SetsTab({ repo }: { repo: Repository }): ReactNode {
  // A set need have no member in this repository, so its reading is not enough. The journal is read after every operation.
  const operated = useRead('log', { repo: repo.path, limit: 1 }).dataUpdatedAt;
  const list = useRead('set_list', { repo: repo.path }, { version: `${repo.read_at} ${operated}` });
  return (
    <Answer query={list} loading="Finding sets…">
      {(answer) => <Sets repo={repo.path} list={answer} version={operated} />}
    </Answer>
  );
}
