import type { UseQueryResult } from '@tanstack/react-query';
import { Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { type ErrorBody, toErrorBody } from '../../shared/errors';
import { Button } from './Button';
import type { Tone } from './Mark';
import { Prose } from './Prose';

interface EmptyProps {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, tone = 'muted', title, actions, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className={`emblem ${tone}`}>
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="cluster">{actions}</div>}
    </div>
  );
}

export function Failed({ error, actions }: { error: ErrorBody; actions?: ReactNode }): ReactNode {
  return (
    <Empty icon={TriangleAlert} tone="bad" title={error.message} actions={actions}>
      <Prose>{error.remedy}</Prose>
    </Empty>
  );
}

/** Appears only after a moment, so that quick answers do not flicker. */
export function Loading({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="loading" role="status">
      <LoaderCircle />
      {children}
    </div>
  );
}

/** Holds the place of a value that is still being worked out. */
export function Pending(): ReactNode {
  return <span className="pending" role="img" aria-label="Still being read" />;
}

function asProse(text: ReactNode): ReactNode {
  return typeof text === 'string' ? <Prose>{text}</Prose> : text;
}

interface NoteProps {
  tone: Tone;
  icon?: LucideIcon;
  remedy?: ReactNode;
  children: ReactNode;
}

export function Note({ tone, icon, remedy, children }: NoteProps): ReactNode {
  const Icon = icon ?? (tone === 'bad' || tone === 'warn' ? TriangleAlert : Info);
  return (
    <div className={`note ${tone}`}>
      <Icon />
      <div className="grow">
        <p>{asProse(children)}</p>
        {remedy && <div className="remedy">{asProse(remedy)}</div>}
      </div>
    </div>
  );
}

export function FailureNote({ error }: { error: ErrorBody }): ReactNode {
  return (
    <div role="alert">
      <Note tone="bad" remedy={error.remedy}>
        {error.message}
      </Note>
    </div>
  );
}

interface AnswerProps<Data> {
  query: UseQueryResult<Data>;
  loading: string;
  children: (data: Data) => ReactNode;
}

/** The loading, failed and answered states of a read. */
export function Answer<Data>({ query, loading, children }: AnswerProps<Data>): ReactNode {
  if (query.error) {
    const retry = <Button onClick={() => void query.refetch()}>Try again</Button>;
    return <Failed error={toErrorBody(query.error)} actions={retry} />;
  }
  return query.data === undefined ? <Loading>{loading}</Loading> : children(query.data);
}

/** Keeps a fault in one part from blanking the whole window. */
export class Boundary extends Component<{ children: ReactNode }, { error?: ErrorBody }> {
  override state: { error?: ErrorBody } = {};

  static getDerivedStateFromError(error: unknown): { error: ErrorBody } {
    return { error: toErrorBody(error) };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    const retry = <Button onClick={() => this.setState({ error: undefined })}>Try again</Button>;
    return <Failed error={this.state.error} actions={retry} />;
  }
}
