import { Trash2 } from "lucide-preact";

import { Button } from "./Button";

/** A bin. What it removes makes way for the next thing, which a double click must not take too. */
export function RemoveButton({ label, onRemove }: { label: string; onRemove: () => unknown }) {
  return (
    <Button
      icon={Trash2}
      look="quiet"
      label={label}
      onClick={({ detail }) => detail < 2 && onRemove()}
    />
  );
}
