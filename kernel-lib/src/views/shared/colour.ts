export type Rgb = readonly [number, number, number];

export function fromHex(hex: string): Rgb {
  const packed = parseInt(hex.slice(1), 16);
  return [packed >> 16, (packed >> 8) & 255, packed & 255];
}

export function toCss([red, green, blue]: Rgb): string {
  return `rgb(${red}, ${green}, ${blue})`;
}

export function mix(from: Rgb, to: Rgb, share: number): Rgb {
  const channel = (i: number): number => Math.round(from[i] + (to[i] - from[i]) * share);
  return [channel(0), channel(1), channel(2)];
}

/** The colour at `weight`, from 0 to 1, along evenly spaced stops. */
export function along(stops: readonly Rgb[], weight: number): Rgb {
  const position = Math.min(Math.max(weight, 0), 1) * (stops.length - 1);
  const below = Math.min(Math.floor(position), stops.length - 2);
  return mix(stops[below], stops[below + 1], position - below);
}

/** Viridis, by van der Walt and Smith (CC0): even in lightness, and safe for the colour-blind. */
export const VIRIDIS: readonly Rgb[] = [
  "#440154",
  "#472d7b",
  "#3b528b",
  "#2c728e",
  "#21918c",
  "#28ae80",
  "#5ec962",
  "#addc30",
  "#fde725",
].map(fromHex);
