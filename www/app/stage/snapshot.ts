import { drawable, standalone } from "../ui/slides";

/** The visible part of a stage's picture, with every layer, at `ratio` pixels for each CSS pixel. */
export async function snapshot(surface: HTMLElement, ratio: number): Promise<HTMLCanvasElement> {
  const stage = surface.getBoundingClientRect();
  const picture = (surface.querySelector(".ground") ?? surface).getBoundingClientRect();
  const [left, top] = [Math.max(stage.left, picture.left), Math.max(stage.top, picture.top)];
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(ratio * (Math.min(stage.right, picture.right) - left));
  canvas.height = Math.ceil(ratio * (Math.min(stage.bottom, picture.bottom) - top));
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.scale(ratio, ratio);
  context.translate(-left, -top);

  for (const layer of surface.querySelectorAll<HTMLCanvasElement | SVGSVGElement>(".layer")) {
    const { x, y, width, height } = layer.getBoundingClientRect();
    const source = layer instanceof SVGSVGElement ? await drawable(standalone(layer)) : layer;
    const { from = 0, to = stage.width } = layer.closest<HTMLElement>(".wiped")?.dataset ?? {};
    context.save();
    context.beginPath();
    context.rect(stage.left + Number(from), stage.top, Number(to) - Number(from), stage.height);
    context.clip();
    context.imageSmoothingEnabled = layer.style.imageRendering !== "pixelated";
    context.drawImage(source, x, y, width, height);
    context.restore();
  }
  surface.querySelectorAll(".wipe").forEach((wipe) => drawWipe(context, wipe));
  return canvas;
}

/** A comparison's divider and the names of its sides. */
function drawWipe(context: CanvasRenderingContext2D, wipe: Element): void {
  const line = wipe.getBoundingClientRect();
  context.fillStyle = "#fff";
  context.fillRect(line.x + line.width / 2 - 1, line.y, 2, line.height);
  for (const side of wipe.querySelectorAll(".side")) {
    const [{ x, y, width, height }, look] = [side.getBoundingClientRect(), getComputedStyle(side)];
    context.fillStyle = look.backgroundColor;
    context.beginPath();
    context.roundRect(x, y, width, height, height / 2);
    context.fill();
    Object.assign(context, { fillStyle: look.color, textAlign: "center", textBaseline: "middle" });
    context.font = `${look.fontSize} ${look.fontFamily}`;
    context.fillText(side.textContent, x + width / 2, y + height / 2);
  }
}
