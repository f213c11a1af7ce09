import { Switch as Radix } from 'radix-ui';
import type { ReactNode } from 'react';

interface SwitchProps {
  id?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Switch({ id, checked, onChange }: SwitchProps): ReactNode {
  return (
    <Radix.Root id={id} className="switch" checked={checked} onCheckedChange={onChange}>
      <Radix.Thumb className="thumb" />
    </Radix.Root>
  );
}

interface SegmentsProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: ReactNode }[];
  onChange(value: Value): void;
}

export function Segments<Value extends string>({ label, value, options, onChange }: SegmentsProps<Value>): ReactNode {
  return (
    <div className="segments" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          type="button"
          key={option.value}
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}

interface TickProps {
  checked: boolean | 'mixed';
  disabled?: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
}

export function Tick({ checked, disabled, onChange, children }: TickProps): ReactNode {
  return (
    <label className="tick">
      <input
        type="checkbox"
        ref={(input) => {
          if (input) input.indeterminate = checked === 'mixed';
        }}
        checked={checked === true}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}
