import { scaleColour } from "cmmh";

/** What a figure's colours mean: the two ends of the perceptual scale, or a list of swatches. */
export type Key = { low: string; high: string } | readonly { colour: string; label: string }[];

/** The perceptual scale, as the stops of a gradient. */
export const RAMP = Array.from({ length: 11 }, (_, stop) => scaleColour(stop / 10));

export function Legend({ of: key }: { of: Key }) {
  return (
    <div class="legend">
      {"low" in key ? (
        <span>
          {key.low}
          <i class="ramp" style={{ background: `linear-gradient(to right, ${RAMP.join()})` }} />
          {key.high}
        </span>
      ) : (
        key.map(({ colour, label }) => (
          <span key={label}>
            <i style={{ background: colour }} />
            {label}
          </span>
        ))
      )}
    </div>
  );
}
