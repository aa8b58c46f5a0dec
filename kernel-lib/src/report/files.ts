import { sha256 } from "./inputs";
import { opening } from "./page";

/** The files of a report. They all lie in one folder. */
export interface Site {
  readonly front: string;
  /** By `contentName`, so that a new one never takes the place of an old one. */
  readonly parts: ReadonlyMap<string, string>;
}

export const GENERATOR = "fleetlens report";

/** How each page starts, by which a later run knows that it may replace it. */
export const SIGNATURE: string = opening(GENERATOR).text;

const LONGEST_STEM = 48;
const HASH_DIGITS = 16;

/** Lower-case ASCII only, so that it means the same on any disk. The hash keeps it unique. */
export function contentName(stem: string, extension: string, content: string): string {
  const words = stem.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const hash = sha256(content).slice(0, HASH_DIGITS);
  return `${words.join("-").slice(0, LONGEST_STEM)}.${hash}.${extension}`;
}

export function isContentName(name: string): boolean {
  return new RegExp(`^[a-z0-9-]+\\.[0-9a-f]{${HASH_DIGITS}}\\.[a-z]+$`).test(name);
}
