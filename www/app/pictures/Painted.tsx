import { type Regions, stableColours } from "cmmh";
import { useMemo } from "preact/hooks";

import { INKS, Segments } from "../stage/layers";
import { type Look, look } from "../state/route";
import { Choice } from "../ui/Choice";
import { useKeys } from "../ui/useKeys";

export const LOOK_NAMES: Record<Look, string> = {
  outlines: "Outlines",
  mean: "Mean colours",
  labels: "Labels",
  photo: "Photo",
};

export interface Paintable {
  regions: Regions;
  /** Each region's mean RGBA. */
  means: Uint8Array;
}

/** Enough of the photograph shows through for the eye to tell what each segment is. */
const LABEL_OPACITY = 205;

function labelColours(regions: Regions): Uint8Array {
  const colours = stableColours(regions);
  for (let label = 1; label <= regions.count; label++) colours[4 * label + 3] = LABEL_OPACITY;
  return colours;
}

/** Regions over the photograph, in one of the looks. */
export function Painted({ regions, means, look }: Paintable & { look: Look }) {
  const distinct = useMemo(
    () => (look === "labels" ? labelColours(regions) : undefined),
    [regions, look],
  );
  if (look === "photo") return null;
  if (look === "outlines") return <Segments regions={regions} ink={INKS.onPhoto} />;
  return <Segments regions={regions} colours={distinct ?? means} ink={INKS.onColour} />;
}

/** Chooses the look. `value` is the one in use, which may be the view's default. */
export function LookChoice({ value, withPhoto }: { value: Look; withPhoto?: boolean }) {
  const looks = (Object.keys(LOOK_NAMES) as Look[]).filter((name) => withPhoto || name !== "photo");
  useKeys({ v: () => (look.value = looks[(looks.indexOf(value) + 1) % looks.length]) });
  return (
    <Choice
      label="Draw segments as"
      value={value}
      among={looks.map((name) => ({ value: name, label: LOOK_NAMES[name] }))}
      onChange={(next) => (look.value = next)}
    />
  );
}
