/** A whole number with its thousands marked. */
export function whole(value: number): string {
  return Math.round(value).toLocaleString("en");
}

/** "1 segment", "1,200 segments". */
export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Three significant figures, or a whole number if that has more. */
export function brief(value: number): string {
  return Math.abs(value) >= 100 ? whole(value) : String(Number(value.toPrecision(3)));
}

/** The red, green and blue of a colour such as `#1a2b5c`. */
export function channelsOf(hex: string): [number, number, number] {
  const channel = (start: number) => parseInt(hex.slice(start, start + 2), 16);
  return [channel(1), channel(3), channel(5)];
}
