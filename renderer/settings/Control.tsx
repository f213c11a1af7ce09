import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { OpenerKind } from '../../shared/details';
import { settings } from '../../shared/settings';
import { shellCommand } from '../../shared/text';
import { useRead } from '../host/calls';
import { Segments, Switch } from '../kit/controls';
import { titleOf } from '../kit/words';
import { splitCommand } from './command-words';
import type { SettingName } from './fields';

interface ControlProps<Value> {
  name: SettingName;
  value: Value;
  /** Takes a function, so that a value that cannot be read is reported like one that cannot be saved. */
  save(read: () => unknown): void;
}

interface TextProps {
  name: SettingName;
  text: string;
  placeholder?: string;
  list?: string;
  onCommit(text: string): void;
}

function Text({ name, text, onCommit, ...rest }: TextProps): ReactNode {
  return (
    <input
      key={text}
      id={name}
      className="field mono"
      spellCheck={false}
      autoComplete="off"
      defaultValue={text}
      onBlur={({ target }) => target.value !== text && onCommit(target.value.trim())}
      onKeyDown={(event) => event.key === 'Enter' && onCommit(event.currentTarget.value.trim())}
      {...rest}
    />
  );
}

function CommandLine({
  name,
  value,
  save,
  ...rest
}: ControlProps<string[]> & Pick<TextProps, 'placeholder' | 'list'>): ReactNode {
  return (
    <Text
      name={name}
      text={shellCommand(...value)}
      placeholder="None"
      onCommit={(text) => save(() => splitCommand(text))}
      {...rest}
    />
  );
}

function Opener(props: ControlProps<string[]>): ReactNode {
  const found = useRead('openers', {}).data?.[props.name as OpenerKind].found;
  const list = `found-${props.name}`;
  return (
    <>
      <CommandLine {...props} list={list} placeholder={found ? (found[0]?.name ?? 'None was found') : ''} />
      <datalist id={list}>
        {found?.map(({ name, command }) => (
          <option key={name} value={shellCommand(...command)} label={name} />
        ))}
      </datalist>
    </>
  );
}

function Names({ name, value, save }: ControlProps<string[]>): ReactNode {
  const [draft, setDraft] = useState('');
  function add(): void {
    const entry = draft.trim();
    if (entry && !value.includes(entry)) save(() => [...value, entry]);
    setDraft('');
  }
  return (
    <div className="field names">
      {value.map((entry) => (
        <span key={entry} className="chip mono">
          {entry}
          <button
            type="button"
            aria-label={`Remove ${entry}`}
            onClick={() => save(() => value.filter((other) => other !== entry))}
          >
            <X />
          </button>
        </span>
      ))}
      <input
        id={name}
        placeholder="Add…"
        spellCheck={false}
        autoComplete="off"
        value={draft}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={add}
        onKeyDown={(event) => event.key === 'Enter' && add()}
      />
    </div>
  );
}

const OPENERS: SettingName[] = ['editor', 'terminal', 'file_manager'];

/** The control follows from the setting's schema, so a new setting needs no code here. */
export function Control({ name, value, save }: ControlProps<unknown>): ReactNode {
  const schema = settings.shape[name];
  if (typeof value === 'boolean') return <Switch id={name} checked={value} onChange={(on) => save(() => on)} />;
  if ('options' in schema) {
    const options = schema.options.map((option) => ({ value: option as string, label: titleOf(option) }));
    return (
      <Segments label={titleOf(name)} value={String(value)} options={options} onChange={(next) => save(() => next)} />
    );
  }
  if (!Array.isArray(value)) {
    const read = typeof value === 'number' ? Number : String;
    return <Text name={name} text={String(value)} onCommit={(text) => save(() => read(text))} />;
  }
  const List = OPENERS.includes(name) ? Opener : name.endsWith('_command') ? CommandLine : Names;
  return <List name={name} value={value} save={save} />;
}
