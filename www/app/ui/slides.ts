// Figures as files that stand alone, for slides.

import { type Key, RAMP } from "./Legend";

const SVG = "http://www.w3.org/2000/svg";
const INHERITED_LOOK = [
  "fill",
  "fill-opacity",
  "fill-rule",
  "stroke",
  "stroke-opacity",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "vector-effect",
  "paint-order",
  "font-family",
  "font-size",
  "font-weight",
];

/** The width in pixels of a saved PNG, where its content allows: that of a full-HD slide. */
export const SLIDE_WIDTH = 1920;

/** A CSS colour as the page now shows it, with its variables resolved. */
function resolved(colour: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = colour;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function element(name: string, attributes: Record<string, string | number>, text = "") {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

/** A copy that looks the same without the page's style sheet. */
export function standalone(svg: SVGSVGElement): SVGSVGElement {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll<SVGElement>("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((original, index) => {
    const look = getComputedStyle(original);
    for (const name of INHERITED_LOOK) {
      const value = look.getPropertyValue(name);
      // Slide programs read attributes more surely than styles.
      copies[index].setAttribute(name, value === "currentcolor" ? look.color : value);
    }
    copies[index].removeAttribute("style");
  });
  return copy;
}

const MARGIN = 12;
const LINE = 24;
/** A generous width for a character of the captions, to lay them out without measuring. */
const CHARACTER = 7.2;

/** One line that explains the colours. */
function legendOf(key: Key): { legend: SVGElement; width: number } {
  const legend = element("g", {});
  let x = 0;
  const swatch = (colour: string, width: number, stroke = "none") => {
    const box = { x, y: -10, width: width + 0.5, height: 11 };
    legend.append(element("rect", { ...box, fill: colour, stroke, "stroke-width": 0.7 }));
    x += width;
  };
  const words = (text: string) => {
    legend.append(element("text", { x: x + 5 }, text));
    x += 12 + CHARACTER * text.length;
  };
  if ("low" in key) {
    words(key.low);
    for (const colour of RAMP) swatch(colour, 10);
    words(key.high);
  } else {
    for (const { colour, label } of key) {
      swatch(resolved(colour), 11, resolved("var(--muted)"));
      words(label);
    }
  }
  return { legend, width: x };
}

/** A figure with its title above and its legend below, on the theme's ground. */
export function captioned(figure: SVGElement, title: string, key?: Key): SVGElement {
  const [across, down] = ["width", "height"].map((name) => Number(figure.getAttribute(name)));
  const below = key && legendOf(key);
  const width = Math.max(across, below?.width ?? 0, CHARACTER * title.length) + 2 * MARGIN;
  const height = down + (below ? 2 : 1) * LINE + 2 * MARGIN;
  const sheet = element("svg", {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    fill: resolved("var(--text)"),
    "font-family": getComputedStyle(document.body).fontFamily,
    "font-size": 13,
  });
  figure.setAttribute("x", String(MARGIN));
  figure.setAttribute("y", String(MARGIN + LINE));
  sheet.append(
    element("rect", { width, height, fill: resolved("var(--surface)") }),
    element("text", { x: MARGIN, y: MARGIN + 13, "font-weight": 600 }, title),
    figure,
  );
  if (below) {
    below.legend.setAttribute("transform", `translate(${MARGIN} ${height - MARGIN - 2})`);
    sheet.append(below.legend);
  }
  return sheet;
}

/** A canvas as a figure for {@link captioned}, `width` units wide. */
export function embedded(canvas: HTMLCanvasElement, width: number): SVGElement {
  const height = (width * canvas.height) / canvas.width;
  return element("image", { width, height, href: canvas.toDataURL() });
}

export function svgFile(svg: SVGElement): Blob {
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

/** An SVG as something that a canvas can draw. */
export async function drawable(svg: SVGElement): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = URL.createObjectURL(svgFile(svg));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

export async function pngFile(svg: SVGElement): Promise<Blob> {
  const image = await drawable(svg);
  const height = Math.round((SLIDE_WIDTH * image.height) / image.width);
  const canvas = new OffscreenCanvas(SLIDE_WIDTH, height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, SLIDE_WIDTH, height);
  return canvas.convertToBlob();
}
