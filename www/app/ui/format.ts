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
