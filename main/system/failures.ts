import { messageOf } from '../../shared/errors';
import { count } from '../../shared/text';
import { remembered } from './remembered';

export function someOf(labels: string[], most = 3): string {
  return labels.length > most
    ? `${labels.slice(0, most - 1).join(', ')} and ${count(labels.length - most + 1, 'other')}`
    : labels.join(', ');
}

/** Gathers failures by cause, so that one fault in a repository is one finding and not one for each row. */
export class Failures {
  private readonly byCause = new Map<string, { what: string; cause: string; labels: Set<string> }>();

  /** `what` completes "Cannot …", before the rows' names. */
  add(what: string, label: string, error: unknown): void {
    const cause = messageOf(error);
    remembered(this.byCause, what + cause, () => ({ what, cause, labels: new Set<string>() })).labels.add(label);
  }

  inWords(): string[] {
    return [...this.byCause.values()]
      .map(({ what, cause, labels }) => `Cannot ${what} ${someOf([...labels].sort())}: ${cause}`)
      .sort();
  }
}
