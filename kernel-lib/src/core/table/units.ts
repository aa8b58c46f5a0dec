import { SECONDS_IN } from "../time/duration";

/** Units of one `measure` convert into each other by their sizes. */
export interface Unit {
  readonly measure: string;
  readonly size: number;
}

/** `power (W)` and `power [W]` are the metric `power`, in watts; `load[0]` is only a name. */
export function splitUnit(label: string): { name: string; unit: string } {
  const match = /(?:\(([^()]{1,20})\)|\[([^[\]]{1,20})\])$/.exec(label);
  const name = label.slice(0, match?.index).trim();
  const unit = (match?.at(1) ?? match?.at(2) ?? "").trim();
  return name === "" || /^\d*$/.test(unit) ? { name: label, unit: "" } : { name, unit };
}

const PREFIXES: ReadonlyMap<string, number> = new Map([
  ...Object.entries({ "": 1, n: 1e-9, µ: 1e-6, μ: 1e-6, u: 1e-6, m: 1e-3, k: 1e3 }),
  ...Array.from("KMGTPE").flatMap((letter, at): [string, number][] => [
    [letter, 1000 ** (at + 1)],
    [`${letter}i`, 1024 ** (at + 1)],
  ]),
]);

/** Grafana's words for large counts, as in `1.2 Mil`. */
const COUNTS: ReadonlyMap<string, number> = new Map(
  Object.entries({ Mil: 1e6, Bil: 1e9, Tri: 1e12 }),
);

type Spellings = readonly (readonly [spelling: RegExp, measure: string, size?: number])[];

const TAKING_PREFIXES: Spellings = [
  [/^(?:B|[Bb]ytes?)$/, "B"],
  [/^(?:b|[Bb]its?)$/, "B", 1 / 8],
  [/^(?:Bps|Bs)$/, "B/s"],
  [/^bps$/, "B/s", 1 / 8],
  [/^(?:W|[Ww]atts?)$/, "W"],
  [/^(?:J|[Jj]oules?)$/, "J"],
  [/^Wh$/, "J", 3600],
  [/^Hz$/i, "Hz"],
  [/^(?:V|[Vv]olts?)$/, "V"],
  [/^(?:A|[Aa]mps?)$/, "A"],
  [/^flop$/i, "flop"],
  [/^flops$/i, "flop/s"],
  [/^iops$/i, "io/s"],
  [/^pps$/, "p/s"],
];

const UNPREFIXED: Spellings = [
  [/^(?:%|percent)$/, "%"],
  [/^(?:[°º]? ?C|℃|deg(?:rees)? ?C|[Cc]elsius)$/, "°C"],
  [/^(?:[°º]? ?F|℉|deg(?:rees)? ?F|[Ff]ahrenheit)$/, "°F"],
  [/^rpm$/i, "rpm"],
  [/^dB$/, "dB"],
  [/^dBm$/, "dBm"],
];

/** The factor of a prefix that stands by itself, as in `512K` or `1.2 Mil`. */
export function multiplierNamed(name: string): number | undefined {
  return /^(?:k|[KMGTP]i?)$/.test(name) ? PREFIXES.get(name) : COUNTS.get(name);
}

/** What `4gb` and `16Gb` mean where a size is meant. PBS writes the first, and counts in 1024s. */
export function carelessBytes(name: string): string | undefined {
  if (/^[kmgt]b$/.test(name)) return `${name[0].toUpperCase()}iB`;
  return /^[KMGT]b$/.test(name) ? name.toUpperCase() : undefined;
}

/** Whether a number may be followed by this word. */
export function isUnitWord(name: string): boolean {
  return (unitNamed(name) ?? multiplierNamed(name) ?? carelessBytes(name)) !== undefined;
}

/** Undefined for a word that is no known unit. Anything may be counted per second, as in `img/s`. */
export function unitNamed(name: string): Unit | undefined {
  const seconds = SECONDS_IN.get(name);
  if (seconds !== undefined) return { measure: "s", size: seconds };
  const rate = /^(?:(\S+) )?([a-zµμ]+)\/([a-zµμ]+)$/i.exec(name);
  if (!rate) return simpleUnit(name);
  const [, , above, below] = rate;
  const multiplier = multiplierNamed(rate.at(1) ?? "") ?? (rate.at(1) ? undefined : 1);
  const [counted, per] = [unitNamed(above), unitNamed(below)];
  if (multiplier === undefined || (counted?.measure !== "s" && !per)) return undefined;
  const measure = (counted?.measure ?? above).replace(/^flop\/s$/, "flop");
  return {
    measure: `${measure}/${per?.measure ?? below}`,
    size: (multiplier * (counted?.size ?? 1)) / (per?.size ?? 1),
  };
}

function simpleUnit(name: string): Unit | undefined {
  const find = (spellings: Spellings, text: string, factor: number): Unit | undefined => {
    const found = spellings.find(([spelling]) => spelling.test(text));
    return found && { measure: found[1], size: factor * (found[2] ?? 1) };
  };
  for (const [prefix, factor] of PREFIXES) {
    // There are no millibytes: `mb` is a careless megabyte or megabit.
    if (!name.startsWith(prefix) || (factor < 1 && /^.(?:b|flop)/i.test(name))) continue;
    const unit = find(TAKING_PREFIXES, name.slice(prefix.length), factor);
    if (unit) return unit;
  }
  return find(UNPREFIXED, name, 1);
}

/** What turns a value in one unit into the other; undefined if they measure different things. */
export function conversion(from: string, to: string): number | undefined {
  if (from === to) return 1;
  const [source, target] = [unitNamed(from), unitNamed(to)];
  return source && source.measure === target?.measure ? source.size / target.size : undefined;
}

/** Without the error of binary fractions, so that 1.1 GB is exactly 1100 MB. */
export function scaled(value: number, factor: number): number {
  const product = value * factor;
  return factor === 1 || Number.isInteger(product) ? product : Number(product.toPrecision(15));
}

/** Of units of one measure, the smallest, whatever their order. Times go up to seconds at most. */
export function commonUnit(names: readonly string[]): string {
  const sizeOf = (name: string): number => unitNamed(name)?.size ?? 1;
  const isLongTime = (name: string): boolean => (SECONDS_IN.get(name) ?? 0) >= 1;
  if (names.some(isLongTime)) return "s";
  return [...names].sort().sort((a, b) => sizeOf(a) - sizeOf(b))[0];
}
