// One pixel's values across all hypotheses.
//
// Three of these follow the pointer. Observable Plot makes a plot anew for each change, which for
// the three takes most of a frame, so these are updated in place.

import { scaleLinear } from "d3-scale";
import type { SVGAttributes } from "preact";
import { useRef } from "preact/hooks";

import type { FigureProps } from "../ui/Figure";
import { PLOT_STYLE, SvgFigure } from "../ui/SvgFigure";
import { useSize } from "../ui/useSize";
import { hypothesisAxis, SMALL_PLOT } from "./walk";

export interface Series {
  /** One for each hypothesis. */
  values: number[];
  look: SVGAttributes<SVGPolylineElement>;
  /** The colour of a dot on each value. */
  dots?: string[];
}

export interface TraceProps extends FigureProps {
  series: Series[];
  /** Values that the axis must reach, whatever the series hold. */
  including?: number[];
  /** The hypothesis under the slider, and the one that wins, from 0. */
  now: number;
  winner: number;
}

const TICKS = 3;

export function Trace({ series, including = [], now, winner, ...figure }: TraceProps) {
  const holder = useRef<HTMLDivElement>(null);
  const { width } = useSize(holder);
  const { height, marginTop: top, marginLeft: left, marginRight, marginBottom } = SMALL_PLOT;
  const bottom = height - marginBottom;
  const { domain, ticks } = hypothesisAxis(series[0].values.length);
  const all = [...including, ...series.flatMap(({ values }) => values)];
  const x = scaleLinear(domain, [left, width - marginRight]);
  const y = scaleLinear([Math.min(...all), Math.max(...all)], [bottom, top]).nice(TICKS);
  const [low, high] = y.domain();
  const format = y.tickFormat(TICKS, low === high ? ".3~f" : undefined);
  const rule = (layer: number) => `M${x(layer + 1)} ${top}V${bottom}`;
  const marks = [
    ...ticks.map((tick) => `M${x(tick)} ${bottom}v6`),
    ...y.ticks(TICKS).map((tick) => `M${left} ${y(tick)}h-6`),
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
        {y.ticks(TICKS).map((tick, index) => (
          <text key={index} x={left - 9} y={y(tick)} dy="0.32em" text-anchor="end">
            {format(tick)}
          </text>
        ))}
        <path d={rule(now)} stroke="currentColor" stroke-width={7} stroke-opacity={0.18} />
        <path d={rule(winner)} stroke="var(--accent)" stroke-dasharray="3 3" />
        <text x={x(winner + 1)} y={top - 4} fill="var(--accent)">
          winner
        </text>
        {series.map(({ values, look, dots }, index) => (
          <g key={index} stroke="currentColor" stroke-linejoin="round">
            <polyline
              points={values.map((value, layer) => [x(layer + 1), y(value)]).join(" ")}
              fill="none"
              stroke-width={1.5}
              {...look}
            />
            {dots?.map((fill, layer) => (
              <circle
                key={layer}
                cx={x(layer + 1)}
                cy={y(values[layer])}
                r={3.5}
                fill={fill}
                stroke-width={0.5}
              />
            ))}
          </g>
        ))}
      </svg>
    </SvgFigure>
  );
}
