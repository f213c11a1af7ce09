import { Boxes, CircleHelp, Timer, TimerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { customLabels, isExpired, lifeLabel } from '../../shared/record-words';
import type { Row } from '../../shared/status';
import { count } from '../../shared/text';
import { CommandHint } from '../commands/handlers';
import { Facts, Section } from '../detail/Section';
import { show } from '../frame/navigation';
import { type Repository, whyNotFresh } from '../frame/repository';
import { Age, useNow } from '../kit/Age';
import { Button } from '../kit/Button';
import { Mark, Tag } from '../kit/Mark';
import { prune } from './actions';

const CUSTOM_SHOWN = 2;

/** The set, the time left and the custom values. */
export function RecordTags({ set, record }: Pick<Row, 'set' | 'record'>): ReactNode {
  const now = useNow();
  if (!set && record === undefined) return null;
  const life = record && lifeLabel(record, now);
  const expired = isExpired(record, now);
  const custom = record ? customLabels(record) : [];
  const expiry = record?.expires_at && `${life} (${new Date(record.expires_at).toLocaleString()})`;
  return (
    <span className="record-tags">
      {set && (
        <Tag tone="info" icon={Boxes} title={`A member of the set ${set.path}`}>
          <span className="record-set">{set.name}</span>
        </Tag>
      )}
      {record === null && (
        <Tag tone="unknown" icon={CircleHelp}>
          record unknown
        </Tag>
      )}
      {life && (
        <Tag tone={expired ? 'warn' : 'muted'} icon={expired ? TimerOff : Timer} title={expiry}>
          {expired ? 'expired' : life.replace(' left', '')}
        </Tag>
      )}
      {custom.length > 0 && (
        <span className="record-custom clip" title={custom.join('\n')}>
          {custom.slice(0, CUSTOM_SHOWN).join(' · ')}
          {custom.length > CUSTOM_SHOWN && ` +${custom.length - CUSTOM_SHOWN}`}
        </span>
      )}
    </span>
  );
}

export function RecordSection({ row: { set, record }, repo }: { row: Row; repo: Repository }): ReactNode {
  const now = useNow();
  if (!set && !record) return null;
  return (
    <Section title="Record">
      <Facts
        facts={{
          Set: set && (
            <Button icon={Boxes} hint="Show the whole set" onClick={() => show({ repo: repo.path, tab: 'sets' })}>
              {set.name}
            </Button>
          ),
          Created: record && !Number.isNaN(Date.parse(record.created_at)) && <Age time={record.created_at} ago />,
          'Made by': record?.made_by === 'meta' && 'meta',
          Life: record && lifeLabel(record, now),
          Values: record?.custom && customLabels(record).map((label) => <div key={label}>{label}</div>),
        }}
      />
    </Section>
  );
}

export function PruneOffer({ repo }: { repo: Repository }): ReactNode {
  const now = useNow();
  const expired = repo.document.rows.filter(({ record, standing }) => isExpired(record, now) && standing !== 'missing');
  if (expired.length === 0) return null;
  return (
    <div className="offer">
      <Mark icon={TimerOff} tone="warn" />
      <span className="grow clip">{count(expired.length, 'worktree has', 'worktrees have')} expired</span>
      <Button why={whyNotFresh(repo)} hint={<CommandHint command="prune" />} onClick={() => prune(repo.path)}>
        Prune…
      </Button>
    </div>
  );
}
