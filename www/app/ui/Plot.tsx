// Observable Plot is large: import this only from modules that are loaded on demand.

import { plot as draw, type PlotOptions } from "@observablehq/plot";
import { Download } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { attempt } from "../state/notices";
import { download } from "./download";
import type { FigureProps } from "./Figure";
import { Legend } from "./Legend";
import { Menu, MenuItem } from "./Menu";
import { captioned, pngFile, standalone, svgFile } from "./slides";
import { useSize } from "./useSize";

interface Props extends FigureProps {
  /** Use `legend` for colours: Plot's own legends and titles are HTML, and would not be saved. */
  plot: (width: number) => PlotOptions;
  /** What the plot depends on. Without this it is drawn again at every render. */
  inputs?: unknown[];
}

/** Puts a plot in its holder. Parts that have not changed, such as axes, stay and keep their layout. */
function show(svg: Element, holder: Element): void {
  const old = holder.firstElementChild;
  if (
    !old?.cloneNode().isEqualNode(svg.cloneNode()) ||
    old.children.length !== svg.children.length
  ) {
    return holder.replaceChildren(svg);
  }
  [...svg.children].forEach((part, index) => {
    if (!part.isEqualNode(old.children[index])) old.children[index].replaceWith(part);
  });
}

/** A plot as wide as its place, with a title and a menu that saves it. */
export function PlotFigure({ title, name, legend, plot, inputs = [plot] }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const { width } = useSize(holder);

  useLayoutEffect(() => {
    if (width === 0) return;
    const style = { fontFamily: "inherit", fontSize: "0.8rem", color: "var(--muted)" };
    const svg = draw({ width, height: 160, style, ...plot(width) });
    // Plot names each of its groups, which ARIA forbids. The holder has the name.
    svg.setAttribute("aria-hidden", "true");
    // Adding a style sheet has the whole page restyled. `.plot` in controls.css stands in for it.
    svg.querySelector("style")?.remove();
    if (holder.current) show(svg, holder.current);
  }, [width, ...inputs]);

  function save(type: "png" | "svg") {
    void attempt(async () => {
      const svg = holder.current?.querySelector("svg");
      if (!svg) return;
      const sheet = captioned(standalone(svg), title, legend);
      download(type === "png" ? await pngFile(sheet) : svgFile(sheet), `${name}.${type}`);
    });
  }

  return (
    <figure class="figure">
      <figcaption>
        {title}
        <Menu icon={Download} look="quiet" label={`Save: ${title}`}>
          <MenuItem onClick={() => save("png")}>Save as PNG</MenuItem>
          <MenuItem onClick={() => save("svg")}>Save as SVG</MenuItem>
        </Menu>
      </figcaption>
      <div class="plot" ref={holder} role="img" aria-label={title} />
      {legend && <Legend of={legend} />}
    </figure>
  );
}
