import { useEffect, useRef } from "preact/hooks";

/** What each key does. A name is `event.key` in lower case, after "mod+" or "mod+shift+". */
export type Keys = Record<string, (() => unknown) | undefined>;

/** Whether to speak of keys. A device without a mouse seldom has them. */
export const hasMouse = matchMedia("(any-hover: hover)").matches;

const TYPED_INTO = "input:is([type=text], [type=number]), dialog *";
/** A drop-down keeps its arrows but not the letters, which would silently choose another entry. */
const MOVED_BY_ARROWS = "input:is([type=range], [type=radio]), select";

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const prefix = ctrlKey || metaKey ? (shiftKey ? "mod+shift+" : "mod+") : "";
  return prefix + key.toLowerCase();
}

/** Keys that work anywhere on the page, unless the focused control has a use for them. */
export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const target = event.target as Element;
      if (event.defaultPrevented || target.matches(TYPED_INTO)) return;
      if (event.key.startsWith("Arrow") && (event.altKey || target.matches(MOVED_BY_ARROWS)))
        return;
      if (event.key === "Escape" && document.querySelector(":popover-open")) return;
      // Many layouts type [ and ] with AltGr, which Windows reports as Control.
      const action = latest.current[event.getModifierState("AltGraph") ? event.key : nameOf(event)];
      if (!action) return;
      event.preventDefault();
      action();
    }
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  }, []);
}
