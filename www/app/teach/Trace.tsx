// One pixel's values across all hypotheses.
//
// Three of these follow the pointer. Observable Plot makes a plot anew for each change, which for
// the three takes most of a frame, so these are updated in place.

import { scaleLinear, scaleSqrt } from "d3-scale";
import type { SVGAttributes } from "preact";
import { useMemo, useRef } from "preact/hooks";

import type { FigureProps } from "../ui/Figure";
import { PLOT_STYLE, plotMargins, SvgFigure } from "../ui/SvgFigure";
import { useSize } from "../ui/useSize";
import { hypothesisAxis, smallPlot } from "./walk";

export interface Series {
  /** One for each hypothesis. */
  values: number[];
  look: SVGAttributes<SVGPolylineElement>;
  /** Whether its lowest value gets a dot and its hypothesis's number. */
  marksLowest?: boolean;
}

export interface TraceProps extends FigureProps {
  series: Series[];
  /** The title of the upright axis. */
  axis: string;
  /** Values that the axis must reach, whatever the series hold. */
  including?: number[];
  /** Whether the axis is one of square roots, on which low values can be told apart. */
  isStretched?: boolean;
  /** The hypothesis under the slider, from 0. */
  now?: number;
}

const TICKS = 3;

export function lowestOf(values: number[]): number {
  return Math.max(0, values.indexOf(Math.min(...values)));
}

export function Trace({ series, axis, including = [], isStretched, now, ...figure }: TraceProps) {
  const holder = useRef<HTMLDivElement>(null);
  const { width } = useSize(holder);
  const {
    height,
    marginTop: top,
    marginRight,
    left,
    bottom: below,
  } = useMemo(() => ({ ...smallPlot(), ...plotMargins() }), [width]);
  const bottom = height - below;
  const { domain, ticks, label } = hypothesisAxis(series[0].values.length);
  const all = [...including, ...series.flatMap(({ values }) => values)];
  const [low, high] = [isStretched ? 0 : Math.min(...all), Math.max(...all)];
  const x = scaleLinear(domain, [left, width - marginRight]);
  const y = (isStretched ? scaleSqrt : scaleLinear)([low, high], [bottom, top]).nice(TICKS);
  const end = y.domain()[1];
  const levels = isStretched ? [0, Number((end / 5).toPrecision(1)), end] : y.ticks(TICKS);
  const marks = [
    ...ticks.map((tick) => `M${x(tick)} ${bottom}v6`),
    ...levels.map((tick) => `M${left} ${y(tick)}h-6`),
  ];

  return (
    <SvgFigure {...figure} holder={holder}>
      <svg
        width={width}
        height={height}
        viewBox={`0 0 ${width} ${height}`}
        style={PLOT_STYLE}
        fill="currentColor"
        text-anchor="middle"
        aria-hidden="true"
      >
        <path d={marks.join("")} stroke="currentColor" />
        {ticks.map((tick) => (
          <text key={tick} x={x(tick)} y={bottom + 9} dy="0.71em">
            {tick}
          </text>
        ))}
        {levels.map((tick, index) => (
          <text key={index} x={left - 9} y={y(tick)} dy="0.32em" text-anchor="end">
            {Number(tick.toPrecision(4))}
          </text>
        ))}
        <text x={(left + width - marginRight) / 2} y={height - 3}>
          {label}
        </text>
        <text transform={`translate(3 ${(top + bottom) / 2}) rotate(-90)`} dy="0.71em">
          {axis}
        </text>
        {now !== undefined && (
          <path
            d={`M${x(now + 1)} ${top}V${bottom}`}
            stroke="currentColor"
            stroke-width={7}
            stroke-opacity={0.18}
          />
        )}
        {series.map(({ values, look }, index) => (
          <polyline
            key={index}
            points={values.map((value, layer) => [x(layer + 1), y(value)]).join(" ")}
            fill="none"
            stroke="currentColor"
            stroke-linejoin="round"
            stroke-width={1.5}
            {...look}
          />
        ))}
        {series.map(({ values, marksLowest }, index) => {
          const lowest = lowestOf(values);
          const [at, side] = [x(lowest + 1), ["start", "middle", "end"] as const];
          return (
            marksLowest && (
              <g key={index} fill="var(--accent)">
                <path
                  d={`M${at} ${top}V${y(values[lowest])}`}
                  stroke="var(--accent)"
                  stroke-dasharray="3 3"
                />
                <circle cx={at} cy={y(values[lowest])} r={4} />
                <text
                  x={at}
                  y={top - 4}
                  text-anchor={side[Math.floor((3 * lowest) / values.length)]}
                >
                  lowest: {lowest + 1}
                </text>
              </g>
            )
          );
        })}
      </svg>
    </SvgFigure>
  );
}
