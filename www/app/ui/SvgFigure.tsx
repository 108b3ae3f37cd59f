import { Download } from "lucide-preact";
import type { ComponentChildren, RefObject } from "preact";

import { attempt } from "../state/notices";
import { download } from "./download";
import type { FigureProps } from "./Figure";
import { Legend } from "./Legend";
import { Menu, MenuItem } from "./Menu";
import { captioned, pngFile, standalone, svgFile } from "./slides";

/** How the text and lines of every plot look. */
export const PLOT_STYLE = { fontFamily: "inherit", fontSize: "0.8rem", color: "var(--muted)" };

/** The room for the numbers and the title of each axis, which grows with the page's type. */
export function plotMargins() {
  const rem = remSize();
  return { left: 3.9 * rem, bottom: 2.6 * rem };
}

/** The size of the page's type, in CSS pixels. */
export const remSize = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

interface Props extends FigureProps {
  /** Is given the element in which the SVG stands. */
  holder: RefObject<HTMLDivElement | null>;
  children?: ComponentChildren;
}

/** The place of a plot, with a title and a menu that saves it. */
export function SvgFigure({ title, name, legend, holder, children }: Props) {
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
      <div class="plot" ref={holder} role="img" aria-label={title}>
        {children}
      </div>
      {legend && <Legend of={legend} />}
    </figure>
  );
}
