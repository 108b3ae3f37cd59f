import type { CanvasHTMLAttributes } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props extends CanvasHTMLAttributes<HTMLCanvasElement> {
  image: ImageData;
}

/** Shows pixels. CSS gives it its size. */
export function Canvas({ image, ...rest }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);
  return <canvas ref={canvas} width={image.width} height={image.height} {...rest} />;
}
