import { Archive, ArchiveRestore, Scissors, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ArchiveEntry, ArchiveList } from '../../shared/archive';
import { formatBytes } from '../../shared/bytes';
import { count } from '../../shared/text';
import { Findings } from '../detail/Findings';
import type { Repository } from '../frame/repository';
import { useRead } from '../host/calls';
import { Button } from '../kit/Button';
import { Tag } from '../kit/Mark';
import { Scroller } from '../kit/Scroller';
import { groupBy } from '../kit/sets';
import { Answer, Empty } from '../kit/states';
import { Missing } from '../worktrees/marks';
import { FreeSpace, totalInWords, whyNotSlim } from './FreeSpace';
import { purge, restore, slim } from './operations';

function Size({ entry: { bytes, rebuildable_bytes }, awaited }: { entry: ArchiveEntry; awaited: boolean }): ReactNode {
  return (
    <div className="entry-size">
      {bytes == null ? <Missing awaited={awaited} /> : formatBytes(bytes)}
      {Boolean(rebuildable_bytes) && <small>{formatBytes(rebuildable_bytes!)} rebuildable</small>}
    </div>
  );
}

function Entry({ repo, entry, measuring }: { repo: string; entry: ArchiveEntry; measuring: boolean }): ReactNode {
  const { id, label, summary, created_at, slimmed, path } = entry;
  const alone = [{ repo, ids: [id] }];
  return (
    <li className="entry">
      <time dateTime={created_at}>{new Date(created_at).toLocaleTimeString([], { timeStyle: 'short' })}</time>
      <div className="entry-account grow">
        <div className="cluster">
          <strong className="clip" title={path}>
            {label}
          </strong>
          {slimmed.length > 0 && (
            <Tag tone="muted" title={slimmed.join('\n')}>
              slimmed
            </Tag>
          )}
        </div>
        <small>{summary}</small>
      </div>
      <Size entry={entry} awaited={measuring} />
      <Button icon={ArchiveRestore} aria-label={`Restore ${label}`} onClick={() => restore(alone)}>
        Restore
      </Button>
      <Button
        look="quiet"
        icon={Scissors}
        aria-label={`Slim ${label}`}
        why={whyNotSlim([entry])}
        onClick={() => slim(alone)}
      />
      <Button look="quiet" icon={Trash2} aria-label={`Purge ${label}`} onClick={() => purge(alone)} />
    </li>
  );
}

function Entries({ repo, list, measuring }: { repo: string; list: ArchiveList; measuring: boolean }): ReactNode {
  const { entries, findings, history_bytes } = list;
  const days = groupBy(entries, ({ created_at }) => new Date(created_at).toLocaleDateString([], { dateStyle: 'full' }));
  return (
    <div className="column">
      <Findings findings={findings} />
      {entries.length === 0 ? (
        <Empty icon={Archive} title="The archive is empty">
          Whatever you remove is kept here, byte for byte, until you purge it.
        </Empty>
      ) : (
        <div className="cluster">
          <div className="grow">
            <h2 className="headline">
              {count(entries.length, 'entry', 'entries')}
              {!measuring && `, ${totalInWords([...entries.map(({ bytes }) => bytes), history_bytes ?? 0])}`}
            </h2>
            <p className="muted">Archiving frees no disk space. Only Slim and Purge do, and only when you ask.</p>
            {Boolean(history_bytes) && (
              <p className="muted">The total includes {formatBytes(history_bytes!)} of shared git history.</p>
            )}
          </div>
          <FreeSpace lists={[{ repo, entries }]} which="all" sharedBytes={history_bytes} />
        </div>
      )}
      {[...days].map(([day, members]) => (
        <section key={day}>
          <h2>{day}</h2>
          <ol className="card">
            {members.map((entry) => (
              <Entry key={entry.id} repo={repo} entry={entry} measuring={measuring} />
            ))}
          </ol>
        </section>
      ))}
    </div>
  );
}

export function ArchiveTab({ repo: { path, document } }: { repo: Repository }): ReactNode {
  // Rows come and go when the command line archives or restores. The list paints before the entries are measured.
  const listed = useRead(
    'archive_list',
    { repo: path, sizes: false },
    { version: document.rows.map(({ id }) => id).join() },
  );
  const ids = listed.data?.entries.map(({ id }) => id).join();
  const measured = useRead('archive_list', { repo: path, sizes: true }, { enabled: Boolean(ids), version: ids ?? '' });
  const isCurrent = measured.data?.entries.map(({ id }) => id).join() === ids;
  return (
    <Scroller>
      <Answer query={listed} loading="Reading the archive…">
        {(list) => (
          <Entries repo={path} list={isCurrent ? measured.data! : list} measuring={!isCurrent && !measured.error} />
        )}
      </Answer>
    </Scroller>
  );
}
