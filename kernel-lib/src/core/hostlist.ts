import { groups, sort, sum } from "d3-array";
import { FleetlensError, quote, type Place } from "./error";

const MOST_HOSTS = 1_000_000;
const LONGEST_NAME = 255;

/** A run on more nodes says little about any one of them, and does not count for each. */
export const MOST_NODES_CREDITED = 64;

interface Range {
  readonly first: number;
  readonly count: number;
  readonly width: number;
}

/** Literal text, or the ranges inside one pair of brackets. */
type Piece = string | readonly Range[];

/**
 * The names in a Slurm hostlist, in order and with their zero padding:
 * `rack[0-1]_n[01,09],login` has `rack0_n01`, `rack0_n09`, `rack1_n01`, `rack1_n09` and `login`.
 */
export function expandHostlist(hostlist: string, place?: Place): string[] {
  return checkedPatterns(hostlist, place).flatMap((pieces) => pieces.reduce(extend, [""]));
}

/** Whether Slurm and a shell both take a name as it is. To scontrol, ALL is every node. */
export function fitsHostlist(name: string): boolean {
  return /^\w[\w.-]*$/.test(name) && name.length <= LONGEST_NAME && !/^all$/i.test(name);
}

/** A short hostlist that expands to these names, each once. Every name must fit one. */
export function compressHostlist(names: Iterable<string>): string {
  const split = [...new Set(names)].sort().map((name) => {
    const digits = /(?<!\d)\d{1,9}$/.exec(name)?.[0] ?? "";
    return { stem: name.slice(0, name.length - digits.length), digits };
  });
  const patterns = groups(split, ({ stem, digits }) => (digits ? `${stem}[` : stem));
  return patterns
    .map(([, alike]) => {
      const [{ stem, digits }] = alike;
      if (alike.length === 1) return stem + digits;
      return `${stem}[${rangesOf(alike.map((one) => one.digits)).join(",")}]`;
    })
    .join(",");
}

function rangesOf(numbers: readonly string[]): string[] {
  const ranges: { first: string; last: string }[] = [];
  for (const digits of sort(numbers, ({ length }) => length, Number)) {
    const range = ranges.at(-1);
    const next = range && String(Number(range.last) + 1).padStart(range.first.length, "0");
    if (range && digits === next) range.last = digits;
    else ranges.push({ first: digits, last: digits });
  }
  return ranges.map(({ first, last }) => (first === last ? first : `${first}-${last}`));
}

/** No names for a hostlist that is malformed, as one is for as long as it is being typed. */
export function tryHostlist(hostlist: string): string[] {
  try {
    return expandHostlist(hostlist);
  } catch (error) {
    if (error instanceof FleetlensError) return [];
    throw error;
  }
}

/** How many names a hostlist has, without making them. */
export function countHostlist(hostlist: string, place?: Place): number {
  return sum(checkedPatterns(hostlist, place).map(countNames));
}

function checkedPatterns(hostlist: string, place?: Place): Piece[][] {
  const refuse = (cause: string): never => {
    throw new FleetlensError(`The hostlist ${quote(hostlist)} ${cause}.`, place);
  };
  const patterns = parsePatterns(hostlist, refuse);
  if (sum(patterns.map(countNames)) > MOST_HOSTS) {
    refuse(`has more names than the limit of ${MOST_HOSTS.toLocaleString("en")}`);
  }
  if (patterns.some((pieces) => sum(pieces.map(widthOf)) > LONGEST_NAME)) {
    refuse(`has a name longer than the limit of ${LONGEST_NAME} characters`);
  }
  return patterns;
}

function parsePatterns(hostlist: string, refuse: (cause: string) => never): Piece[][] {
  let pieces: Piece[] = [];
  const patterns = [pieces];
  // A huge name comes in pieces, since one match of it could overflow V8's stack.
  for (const [token, ranges] of hostlist.matchAll(/\[([^[\]]*)\]|[^[\],\s]{1,256}|[^]/g)) {
    if (token === "[" || token === "]") refuse(`has a "${token}" without its pair`);
    else if (/^[,\s]$/.test(token)) patterns.push((pieces = []));
    else if (token.startsWith("[")) pieces.push(ranges.split(",").map(parseRange));
    else pieces.push(token);
  }
  return patterns.filter((pattern) => pattern.length > 0);

  function parseRange(text: string): Range {
    const match = /^(\d{1,15})(?:-(\d{1,15}))?$/.exec(text.trim());
    if (!match) return refuse(`has ${quote(text)} where a number or a range such as 1-4 belongs`);
    const count = Number(match.at(2) ?? match[1]) - Number(match[1]) + 1;
    if (count < 1) refuse(`has the range ${quote(text)}, which runs backwards`);
    return { first: Number(match[1]), count, width: match[1].length };
  }
}

function extend(prefixes: string[], piece: Piece): string[] {
  const endings = typeof piece === "string" ? [piece] : piece.flatMap(spell);
  return prefixes.flatMap((prefix) => endings.map((ending) => prefix + ending));
}

function spell({ first, count, width }: Range): string[] {
  return Array.from({ length: count }, (_, index) => String(first + index).padStart(width, "0"));
}

function countNames(pieces: readonly Piece[]): number {
  return pieces
    .map((piece) => (typeof piece === "string" ? 1 : sum(piece.map(({ count }) => count))))
    .reduce((product, count) => product * count, 1);
}

function widthOf(piece: Piece): number {
  return typeof piece === "string" ? piece.length : piece[0].width;
}
