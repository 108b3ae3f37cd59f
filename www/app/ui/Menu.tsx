import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";

import { Button, type ButtonProps } from "./Button";

/** The least room between a menu and its button, or the window's edge. */
const GAP = 6;

interface Props extends Omit<ButtonProps, "children"> {
  /** The words on the button. */
  text?: string;
  children: ComponentChildren;
}

/** A button that opens a list of actions. The browser's popover handles focus and dismissal. */
export function Menu({ text, children, ...button }: Props) {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);

  function place({ currentTarget }: { currentTarget: HTMLElement }) {
    const anchor = currentTarget.getBoundingClientRect();
    // The menu opens after this click, and has no size until then.
    requestAnimationFrame(() => {
      if (!menu.current) return;
      const { offsetWidth: width, offsetHeight: height, style } = menu.current;
      const fitsBelow = anchor.bottom + height + 2 * GAP < innerHeight;
      const fitsRight = anchor.left + width + GAP < innerWidth;
      style.left = `${Math.max(GAP, fitsRight ? anchor.left : anchor.right - width)}px`;
      style.top = `${Math.max(GAP, fitsBelow ? anchor.bottom + GAP : anchor.top - GAP - height)}px`;
    });
  }

  return (
    <>
      <Button {...button} popovertarget={id} onClick={place}>
        {text}
      </Button>
      <div
        ref={menu}
        id={id}
        class="menu"
        popover="auto"
        onClick={() => menu.current?.hidePopover()}
      >
        {children}
      </div>
    </>
  );
}

interface ItemProps {
  children: string;
  /** Shown at the right, such as a file type. */
  note?: string;
  disabled?: boolean;
  onClick: () => void;
}

export function MenuItem({ children, note, ...rest }: ItemProps) {
  return (
    <button type="button" {...rest}>
      {children} {note && <span class="hint">{note}</span>}
    </button>
  );
}
