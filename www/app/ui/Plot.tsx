// Observable Plot is large: import this only from modules that are loaded on demand.

import { plot as draw, type PlotOptions } from "@observablehq/plot";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { FigureProps } from "./Figure";
import { PLOT_STYLE, plotMargins, SvgFigure } from "./SvgFigure";
import { useSize } from "./useSize";

interface Props extends FigureProps {
  /** Use `legend` for colours: Plot's own legends and titles are HTML, and would not be saved. */
  plot: (width: number) => PlotOptions;
  /** What the plot depends on. Without this it is drawn again at every render. */
  inputs?: unknown[];
}

/** A plot as wide as its place, with a title and a menu that saves it. */
export function PlotFigure({ plot, inputs = [plot], ...figure }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const { width } = useSize(holder);

  useLayoutEffect(() => {
    if (width === 0) return;
    const { x, y, ...rest } = plot(width);
    const { left, bottom } = plotMargins();
    const frame = { width, height: 160, marginLeft: left, marginBottom: bottom, style: PLOT_STYLE };
    const title = { labelAnchor: "center", labelArrow: "none" } as const;
    const svg = draw({ ...frame, ...rest, x: { ...title, ...x }, y: { ...title, ...y } });
    // Plot names each of its groups, which ARIA forbids. The holder has the name.
    svg.setAttribute("aria-hidden", "true");
    // Adding a style sheet has the whole page restyled. `.plot` in controls.css stands in for it.
    svg.querySelector("style")?.remove();
    holder.current?.replaceChildren(svg);
  }, [width, ...inputs]);

  return <SvgFigure {...figure} holder={holder} />;
}
