import { type ReactNode, useId } from 'react';
import { parseDuration } from '../../shared/duration';
import { Tick } from '../kit/controls';

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  placeholder?: string;
  suggestions?: string[];
  first?: boolean;
}

const MOST_SUGGESTIONS = 200;

export function Field({ label, value, onChange, placeholder, suggestions, first }: FieldProps): ReactNode {
  const list = useId();
  return (
    <div className="create-field">
      <label>
        <span className="muted">{label}</span>
        <input
          className="field"
          data-autofocus={first || undefined}
          spellCheck={false}
          autoComplete="off"
          list={suggestions && list}
          placeholder={placeholder}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      </label>
      {suggestions && (
        <datalist id={list}>
          {suggestions
            .filter((suggestion) => suggestion.includes(value))
            .slice(0, MOST_SUGGESTIONS)
            .map((suggestion) => (
              <option key={suggestion} value={suggestion} />
            ))}
        </datalist>
      )}
    </div>
  );
}

/** What is typed for a record. */
export interface RecordDraft {
  ttl: string;
  ephemeral: boolean;
  custom: string;
}

export const NO_RECORD: RecordDraft = { ttl: '', ephemeral: false, custom: '' };

function pairsOf({ custom }: RecordDraft): string[] {
  // Only a comma before another key divides, so that a value can hold commas.
  return custom.split(/,(?=[^,=]*=|\s*$)/).flatMap((pair) => pair.trim() || []);
}

export function faultOf(draft: RecordDraft): string | undefined {
  if (draft.ttl.trim() && parseDuration(draft.ttl) === undefined) return 'Write the time to live like 30m, 2h or 7d.';
  return pairsOf(draft).some((pair) => pair.indexOf('=') < 1) ? 'Write each custom value as key=value.' : undefined;
}

export function recordInput(draft: RecordDraft): { ttl?: string; ephemeral: boolean; meta: Record<string, string> } {
  const pairs = pairsOf(draft).map((pair) => [pair.split('=', 1)[0]!.trim(), pair.slice(pair.indexOf('=') + 1).trim()]);
  return { ttl: draft.ttl.trim() || undefined, ephemeral: draft.ephemeral, meta: Object.fromEntries(pairs) };
}

export function RecordFields({
  draft,
  onChange,
}: {
  draft: RecordDraft;
  onChange(draft: RecordDraft): void;
}): ReactNode {
  return (
    <>
      <div className="create-pair">
        <Field
          label="Time to live"
          placeholder="None, or 2h, 7d"
          value={draft.ttl}
          onChange={(ttl) => onChange({ ...draft, ttl })}
        />
        <Field
          label="Custom values"
          placeholder="agent=review, ticket=42"
          value={draft.custom}
          onChange={(custom) => onChange({ ...draft, custom })}
        />
      </div>
      <Tick checked={draft.ephemeral} onChange={(ephemeral) => onChange({ ...draft, ephemeral })}>
        <strong>Ephemeral</strong> <span className="muted">A prune may take it at any age, if it holds no work</span>
      </Tick>
    </>
  );
}
