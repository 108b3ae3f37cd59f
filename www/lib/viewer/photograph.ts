// The viewer's size, and the plain picture that it shows until there is a result. Neither needs the
// wasm, so the reader gets the picture whatever else fails.

import { kindOf } from "../arguments.js";
import type { Size } from "../results.js";
import type { Source } from "../source.js";
import type { VideoSource } from "../video.js";
import type { Parts } from "./parts.js";

/** The shape of a viewer whose picture is not known yet. */
const UNKNOWN = { width: 3, height: 2 };
/** Unless a width is given, a smaller picture is enlarged to this, so that the buttons have room. */
const LEAST_WIDTH = 320;

/** @internal */
export class Photograph {
  #natural?: Size;
  #shown?: Source | VideoSource;

  constructor(
    private readonly host: HTMLElement,
    private readonly parts: Parts,
  ) {
    const { photo } = parts;
    const measure = ({ target }: Event) => {
      if (target === (parts.slot.hidden ? photo : this.inner))
        this.#measure(target as HTMLImageElement);
    };
    photo.addEventListener("load", measure);
    host.addEventListener("load", measure, { capture: true });
    photo.addEventListener("error", () => {
      // CORS is tried first, because a copy cached without it could not be segmented.
      if (photo.crossOrigin) photo.crossOrigin = null;
      else photo.hidden = true;
    });
  }

  /** The image element that the page has put inside the viewer, if any. */
  get inner(): HTMLImageElement | null {
    return this.host.querySelector("img");
  }

  /** Shows a source as the browser draws it. */
  show(source: Source | VideoSource | undefined): void {
    if (source === this.#shown) return this.resize();
    const { photo, slot, canvas } = this.parts;
    [this.#shown, this.#natural, canvas.width] = [source, undefined, 0];
    const url = ["String", "URL"].includes(kindOf(source)) ? (source as URL).toString() : "";
    slot.hidden = url !== this.inner?.src;
    photo.hidden = !url || !slot.hidden;
    if (!photo.hidden) {
      const loading = this.host.getAttribute("loading") === "eager" ? "eager" : "lazy";
      Object.assign(photo, { loading, crossOrigin: "anonymous", src: url });
    } else photo.removeAttribute("src");
    if (!slot.hidden) this.#measure(this.inner!);
    else if (source && !url) void this.#draw(source);
    this.resize();
  }

  /** Leaves the canvas to the package, which has read the picture and knows its size. */
  settle({ width, height }: Size): void {
    const { photo, slot } = this.parts;
    photo.hidden = slot.hidden = true;
    this.#natural = { width, height };
    this.resize();
  }

  /** Follows the attributes `width` and `height` as an image does whose CSS height is `auto`. */
  resize(): void {
    const side = (name: string) =>
      Math.max(0, Number((this.host.getAttribute(name) ?? this.inner?.getAttribute(name)) || 0));
    const [width, height] = [side("width"), side("height")];
    const shape = this.#natural ?? (width && height ? { width, height } : UNKNOWN);
    const ratio = shape.width / shape.height;
    const wanted = width || height * ratio || Math.max(shape.width, LEAST_WIDTH);
    const { style } = this.parts.frame;
    style.setProperty("--width", `${wanted}px`);
    style.setProperty("--ratio", String(ratio));
    style.setProperty("--box-ratio", String(width && height ? width / height : ratio));
  }

  #measure({ naturalWidth: width, naturalHeight: height }: HTMLImageElement): void {
    if (width && height) this.#natural ??= { width, height };
    this.resize();
  }

  async #draw(source: Source | VideoSource): Promise<void> {
    // What the browser cannot draw, the package may still read.
    const bitmap = await createImageBitmap(source as ImageBitmapSource).catch(() => undefined);
    if (bitmap && source === this.#shown && !this.#natural) {
      const { width, height } = (this.#natural = { width: bitmap.width, height: bitmap.height });
      const { canvas } = this.parts;
      const scale = Math.min(1, 2048 / Math.max(width, height));
      [canvas.width, canvas.height] = [Math.ceil(width * scale), Math.ceil(height * scale)];
      canvas.getContext("2d")?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
      this.resize();
    }
    bitmap?.close();
  }
}
