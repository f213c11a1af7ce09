import { type ComponentProps, type ReactNode, useEffect, useRef } from 'react';

/** Gives the keyboard to the page's main part, unless the user is typing, in a dialog or among the tabs. */
export function focusPage(part = document.querySelector<HTMLElement>('[data-home-focus]')): void {
  if (!document.activeElement?.matches('input, [role=tab]:focus-visible, [role=dialog], [role=dialog] *'))
    part?.focus();
}

/** The scrolling part of a page, which the keyboard can scroll at once. */
export function Scroller({ className = '', ...rest }: ComponentProps<'div'>): ReactNode {
  const part = useRef<HTMLDivElement>(null);
  useEffect(() => focusPage(part.current), []);
  return <div ref={part} className={`scroller ${className}`} tabIndex={-1} data-home-focus {...rest} />;
}
