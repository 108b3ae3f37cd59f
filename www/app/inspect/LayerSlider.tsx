import type { Layer, Volume } from "cmmh";

import { clamp } from "../stage/view";
import { layer, layerIn } from "../state/route";
import { brief } from "../ui/format";
import { Play } from "../ui/Play";
import { linearScale, Slider } from "../ui/Slider";
import { useKeys } from "../ui/useKeys";

/** Such as "κ = 2,401". */
export function parameterOf({ parameterName, parameter }: Layer): string {
  return `${parameterName} = ${brief(parameter)}`;
}

/** The slider through the hypotheses. It holds its place while there are none yet. */
export function LayerSlider({ volume, playable }: { volume?: Volume; playable?: boolean }) {
  const last = (volume?.layers.length ?? 1) - 1;
  const now = volume ? layerIn(volume) : 0;
  const stepBy = (offset: number) => () =>
    volume && (layer.value = clamp(layerIn(volume) + offset, 0, last));
  useKeys({ ",": stepBy(-1), ".": stepBy(1) });
  return (
    <div class="row layer-slider">
      {playable && (
        <Play
          every={220}
          isAtEnd={now === last}
          rewind={() => (layer.value = 0)}
          advance={stepBy(1)}
        />
      )}
      <Slider
        label="Hypothesis"
        value={now}
        text={volume ? `${now + 1} of ${last + 1} · ${parameterOf(volume.layers[now])}` : ""}
        scale={linearScale(0, last)}
        disabled={last === 0}
        onChange={(next) => (layer.value = next)}
      />
    </div>
  );
}
