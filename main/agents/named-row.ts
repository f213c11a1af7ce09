import type { NamedRow } from '../../shared/agents';
import type { Row } from '../../shared/status';

/** As much of another row as an agent needs in order to tell its user whom it clashes with. */
export function nameRow({ id, label, session }: Pick<Row, 'id' | 'label' | 'session'>): NamedRow {
  return { row: id, label, session: session && { agent: session.agent, status: session.status, name: session.name } };
}
