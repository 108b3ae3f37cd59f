import type { CanvasHTMLAttributes } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Paints pixels. It may reuse what it gave last time, which spares megabytes a frame. */
export type Painter = (last?: ImageData) => ImageData;

interface Props extends CanvasHTMLAttributes<HTMLCanvasElement> {
  /** Drawn again whenever this is another object. */
  image: ImageData | Painter;
}

/** Shows pixels. CSS gives it its size. */
export function Canvas({ image, ...rest }: Props) {
  const element = useRef<HTMLCanvasElement>(null);
  const painted = useRef<ImageData | undefined>(undefined);
  useLayoutEffect(() => {
    const canvas = element.current as HTMLCanvasElement;
    const pixels = image instanceof ImageData ? image : (painted.current = image(painted.current));
    // Setting a size, even the same one, makes the canvas anew.
    if (canvas.width !== pixels.width) canvas.width = pixels.width;
    if (canvas.height !== pixels.height) canvas.height = pixels.height;
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  }, [image]);
  return <canvas ref={element} {...rest} />;
}
