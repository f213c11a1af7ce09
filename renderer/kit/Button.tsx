import type { LucideIcon } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends Omit<ComponentProps<'button'>, 'disabled'> {
  icon?: LucideIcon;
  look?: 'plain' | 'primary' | 'quiet' | 'danger';
  /** Disables the button, which then gives this reason. */
  why?: string;
  hint?: ReactNode;
}

export function Button({ icon: Icon, look = 'plain', why, hint, children, onClick, ...rest }: ButtonProps): ReactNode {
  const tip = why ?? hint ?? rest['aria-label'];
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>
        <button
          type="button"
          className={`button ${look} ${children ? '' : 'icon-only'}`}
          aria-disabled={why ? true : undefined}
          aria-description={why}
          onClick={why ? (event) => event.preventDefault() : onClick}
          {...rest}
        >
          {Icon && <Icon />}
          {children}
        </button>
      </Tooltip.Trigger>
      {tip && (
        <Tooltip.Portal container={document.getElementById('tooltips')}>
          <Tooltip.Content className="tooltip" sideOffset={6} collisionPadding={8}>
            {tip}
          </Tooltip.Content>
        </Tooltip.Portal>
      )}
    </Tooltip.Root>
  );
}
