import type { ReactNode } from 'react';
import type { CommandName } from '../../shared/commands';
import type { TrunkSource } from '../../shared/topology';
import { Shortcut } from '../commands/handlers';
import type { Repository } from '../frame/repository';
import { useRead } from '../host/calls';
import { Age } from '../kit/Age';
import { Copyable } from '../kit/Copyable';
import { Findings, FINDINGS_TITLE } from './Findings';
import { Diagnostics, Facts, Section } from './Section';

const TRUNK_SOURCES: Record<TrunkSource, string> = {
  remote_head: "the remote's default",
  default_branch_config: "git's default branch name",
  conventional_name: 'by its name',
  primary_checkout: "the primary checkout's branch",
  unknown: 'unknown',
};

const TIPS: [string, CommandName][] = [
  ['Find anything', 'palette'],
  ['Filter', 'filter'],
  ['Open in editor', 'open_editor'],
  ['Show diff', 'diff'],
];

/** What the detail pane shows while no row is selected. */
export function Overview({ repo }: { repo: Repository }): ReactNode {
  const { trunk, rows, diagnostics, checkout } = repo.document;
  const pulls = useRead('pull_requests', { repo: repo.path }).data;
  const findings = [...repo.document.findings, ...(pulls?.findings ?? [])];
  const worktrees = rows.filter(({ worktree }) => worktree).length;
  return (
    <>
      <div className="detail-head">
        <h2>{repo.name}</h2>
        <Copyable text={repo.path} what="path" />
      </div>
      <Section title="Repository">
        <Facts
          facts={{
            Trunk: (
              <>
                {trunk.branch}{' '}
                <span className="muted">
                  {trunk.branch && '· '}
                  {TRUNK_SOURCES[trunk.source]}
                </span>
              </>
            ),
            Checkout: checkout ? (checkout.branch ?? 'detached') : 'none, it is bare',
            Worktrees: String(worktrees),
            Branches: rows.length > worktrees && `${rows.length - worktrees} without a worktree`,
            Read: repo.read_at && <Age time={repo.read_at} ago />,
          }}
        />
      </Section>
      {findings.length > 0 && (
        <Section title={FINDINGS_TITLE}>
          <Findings findings={findings} />
        </Section>
      )}
      <Diagnostics diagnostics={diagnostics} />
      <Section title="Keyboard">
        <ul className="tips">
          <li>
            Move between rows{' '}
            <span className="keys">
              <kbd>↑</kbd>
              <kbd>↓</kbd>
            </span>
          </li>
          <li>
            The row&rsquo;s next action <kbd>Enter</kbd>
          </li>
          {TIPS.map(([words, command]) => (
            <li key={command}>
              {words} <Shortcut command={command} />
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}
