import type { OptionSpec } from "cmmh";

import { clamp } from "../stage/view";
import { Check } from "../ui/Choice";
import { linearScale, logScale, type Scale, Slider } from "../ui/Slider";

type NumberKind = Extract<OptionSpec["kind"], { type: "number" }>;

/** λ matters from a millionth upwards, which even steps would never reach. */
export const LAMBDA_SCALE = logScale(1e-6, 1, { zero: true });

/** Only a program can supply its own contours. */
const FOR_PROGRAMS = ["supplied"];

function scaleOf(name: string, { min, max, integer, log }: NumberKind): Scale {
  if (name === "lambda") return LAMBDA_SCALE;
  if (log) return logScale(min, max, { integer });
  return linearScale(min, max, integer ? 1 : 10 ** Math.floor(Math.log10((max - min) / 100)));
}

interface Props {
  spec: OptionSpec;
  value: unknown;
  onChange: (value: unknown) => void;
}

/** The control for one option, made from its declaration. It gives only valid values. */
export function OptionControl({ spec: { name, label, doc, kind }, value, onChange }: Props) {
  const title = doc.replaceAll("`", "").trim();
  if (kind.type === "flag") {
    return <Check label={label} title={title} checked={value === true} onChange={onChange} />;
  }
  if (kind.type === "choice") {
    return (
      <label class="field" title={title}>
        {label}
        <select value={String(value)} onChange={(event) => onChange(event.currentTarget.value)}>
          {kind.values
            .filter((choice) => !FOR_PROGRAMS.includes(choice))
            .map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
        </select>
      </label>
    );
  }
  return (
    <Slider
      label={label}
      title={title}
      value={Number(value)}
      scale={scaleOf(name, kind)}
      onChange={onChange}
    >
      <input
        class="number"
        type="number"
        aria-label={`${label}, exactly`}
        min={kind.min}
        max={kind.max}
        step={kind.integer ? 1 : "any"}
        value={Number(Number(value).toPrecision(8))}
        onChange={({ currentTarget: box }) => {
          const typed = Number.isNaN(box.valueAsNumber) ? Number(value) : box.valueAsNumber;
          box.valueAsNumber = clamp(kind.integer ? Math.round(typed) : typed, kind.min, kind.max);
          onChange(box.valueAsNumber);
        }}
      />
    </Slider>
  );
}
