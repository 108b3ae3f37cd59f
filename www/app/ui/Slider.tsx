import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";

/** How the thumb's whole-numbered places, from `first` to `last`, map to values. */
export interface Scale {
  first: number;
  last: number;
  valueAt(place: number): number;
  placeOf(value: number): number;
}

/** Even steps from `min` to `max`. */
export function linearScale(min: number, max: number, step = 1): Scale {
  return {
    first: Math.round(min / step),
    last: Math.round(max / step),
    valueAt: (place) => Number((place * step).toPrecision(12)),
    placeOf: (value) => value / step,
  };
}

const LOG_PLACES = 100;

/** Even ratios from `min` to `max`, to two figures. `zero` adds a first place whose value is 0. */
export function logScale(min: number, max: number, { zero = false, integer = false } = {}): Scale {
  const valueAt = (place: number) => {
    const value = Number((min * (max / min) ** (place / LOG_PLACES)).toPrecision(2));
    return Math.min(max, Math.max(min, integer ? Math.round(value) : value));
  };
  return {
    first: zero ? -1 : 0,
    last: LOG_PLACES,
    valueAt: (place) => (place < 0 ? 0 : valueAt(place)),
    placeOf: (value) =>
      value < min ? -1 : LOG_PLACES * (Math.log(value / min) / Math.log(max / min)),
  };
}

/** A finger that moves further across than this, in CSS pixels, is sliding. */
const SLOP = 16;

interface Props {
  label: string;
  value: number;
  scale: Scale;
  onChange: (value: number) => void;
  /** The value in words. By default the number. */
  text?: string;
  /** Stands in place of the text, such as a box to type the value in. */
  children?: ComponentChildren;
  /** What the two ends mean. */
  ends?: [string, string];
  title?: string;
  disabled?: boolean;
}

export function Slider(props: Props) {
  const { label, value, scale, onChange, text = String(value), children, ends } = props;
  const id = useId();
  // Several places may round to one value. Snapping back to the first would trap the arrow keys.
  const left = useRef(NaN);
  const place = scale.valueAt(left.current) === value ? left.current : scale.placeOf(value);
  const filled = (place - scale.first) / (scale.last - scale.first || 1);
  // Where a finger came down, until it is clear that it slides or taps and does not scroll.
  const touched = useRef<number | undefined>(undefined);
  function follow({ valueAsNumber }: HTMLInputElement) {
    [left.current, touched.current] = [valueAsNumber, undefined];
    onChange(scale.valueAt(valueAsNumber));
  }
  return (
    <div class="slider" title={props.title}>
      <label for={id}>{label}</label>
      {children ?? <output aria-live="off">{text}</output>}
      <input
        id={id}
        type="range"
        min={scale.first}
        max={scale.last}
        value={Math.round(place)}
        disabled={props.disabled}
        aria-valuetext={text}
        style={{ "--filled": `calc(9px + ${filled} * (100% - 18px))` }}
        onInput={({ currentTarget }) => touched.current === undefined && follow(currentTarget)}
        onPointerDown={({ pointerType, clientX }) => {
          touched.current = pointerType === "touch" ? clientX : undefined;
        }}
        onPointerMove={({ currentTarget, clientX }) => {
          if (Math.abs(clientX - (touched.current ?? clientX)) > SLOP) follow(currentTarget);
        }}
        onPointerUp={({ currentTarget }) => touched.current !== undefined && follow(currentTarget)}
        onPointerCancel={({ currentTarget }) => {
          currentTarget.valueAsNumber = Math.round(place);
          touched.current = undefined;
        }}
      />
      {ends && (
        <div class="ends hint">
          <span>{ends[0]}</span>
          <span>{ends[1]}</span>
        </div>
      )}
    </div>
  );
}
