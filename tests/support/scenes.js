// Pictures and checks that tests use inside the page.

/** An ImageData whose pixel at (x, y) is `colour(x, y)`: RGB or RGBA. */
export function draw(width, height, colour) {
  const image = new ImageData(width, height);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i += 4) {
      [image.data[i], image.data[i + 1], image.data[i + 2], image.data[i + 3] = 255] = colour(x, y);
    }
  }
  return image;
}

export const BAND_COLOURS = [
  [200, 40, 40],
  [40, 180, 60],
  [40, 60, 200],
];

/** Three upright bands of equal width. */
export function bands(width = 120, height = 60) {
  return draw(width, height, (x) => BAND_COLOURS[Math.floor((3 * x) / width)]);
}

/** Seeded numbers from 0 to 1. */
export function random(seed) {
  let state = seed + 1;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Overlapping discs under a little noise. */
export function discs(width, height, seed = 0) {
  const next = random(seed);
  const all = Array.from({ length: 12 }, () => ({
    x: next() * width,
    y: next() * height,
    radius: (0.08 + 0.2 * next()) * Math.min(width, height),
    colour: [next() * 255, next() * 255, next() * 255],
  }));
  return draw(width, height, (x, y) => {
    const disc = all.find((d) => (x - d.x) ** 2 + (y - d.y) ** 2 < d.radius ** 2);
    return (disc?.colour ?? [128, 128, 128]).map((channel) => channel + 12 * (next() - 0.5));
  });
}

export function canvasOf(image) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export function fileOf(image, type = "image/png") {
  return new Promise((resolve) => canvasOf(image).toBlob(resolve, type));
}

/** A fingerprint of a result, short enough to leave the page. */
export async function digest({ width, height, count, labels }) {
  const hash = new BigUint64Array(await crypto.subtle.digest("SHA-256", labels))[0];
  return `${width}×${height}, ${count} segments, ${hash.toString(16)}`;
}

/** The code and message with which a promise rejects. */
export function failure(promise) {
  return promise.then(
    () => ({ code: "none", message: "it succeeded" }),
    ({ code, message }) => ({ code, message }),
  );
}

/** Which of the promises about labels a result breaks, if any. */
export function brokenGuarantee({ width, height, count, labels }, image) {
  if (width !== image.width || labels.length !== width * height || height !== image.height) {
    return "the size differs";
  }
  const seen = new Uint8Array(labels.length);
  let regions = 0;
  for (let start = 0; start < labels.length; start++) {
    if ((labels[start] === 0) !== (image.data[4 * start + 3] === 0)) return "0 is not transparent";
    if (seen[start] || labels[start] === 0) continue;
    if (labels[start] !== ++regions) return `region ${regions} has the label ${labels[start]}`;
    for (const stack = [start]; stack.length > 0;) {
      const i = stack.pop();
      if (seen[i] || labels[i] !== regions) continue;
      seen[i] = 1;
      stack.push(i - width, i + width);
      if (i % width > 0) stack.push(i - 1);
      if (i % width < width - 1) stack.push(i + 1);
    }
  }
  if (regions !== count) return `${regions} regions are counted as ${count}`;
}

/** A tiny file of a huge picture, which no canvas could make: a black PNG of one bit a pixel. */
export async function blackPng(width, height) {
  const number = (value) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
  const chunk = (name, data) => {
    const body = [...new TextEncoder().encode(name), ...data];
    let crc = ~0;
    for (const byte of body) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return [...number(data.length), ...body, ...number(~crc)];
  };
  const rows = new Blob([new Uint8Array((1 + Math.ceil(width / 8)) * height)]).stream();
  const packed = await new Response(rows.pipeThrough(new CompressionStream("deflate"))).bytes();
  const header = chunk("IHDR", [...number(width), ...number(height), 1, 0, 0, 0, 0]);
  const chunks = [...header, ...chunk("IDAT", packed), ...chunk("IEND", [])];
  return new Blob([new Uint8Array([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, ...chunks])]);
}
