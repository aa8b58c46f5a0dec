import { extent, greatest, rollup } from "d3-array";
import { quote } from "../error";
import type { CellUnits, Notation } from "./quantities";
import { BAD, type Fault } from "./table";
import { carelessBytes, commonUnit, multiplierNamed, scaled, unitNamed, type Unit } from "./units";

/** What a header, or a row in long form, says of some values. */
interface Label {
  readonly name: string;
  readonly unit: string;
}

interface Outcome {
  readonly unit: string;
  /** The first cell that could not be converted. All such are BAD. */
  readonly fault?: Fault;
  /** Whether that cell is well formed, but may mean two things. */
  readonly isAmbiguous?: boolean;
  /** The first bare number that was converted, but may have lost its unit. */
  readonly doubt?: Fault;
}

/** A notation's unit, or else why it has none that is certain. */
type Meaning = (Unit & { readonly name: string }) | string;

const COUNT = "";
const PREFIX_STEP = 1024;
const SIZES = /mem|rss|vmsize|disk|byte|size|swap|storage|(?<![a-z])ram(?![a-z])/i;
const DECIMAL_COUNTS = /freq|energy|power|param|token|flop|count/i;

/** Converts `values` at these rows to one unit: the label's, or else the one that they share best. */
export function toOneUnit(
  values: Float64Array,
  { codes, notations }: CellUnits,
  rows: Iterable<number>,
  label: Label,
): Outcome {
  // Zero is the same in every unit, and tools write it in any or none.
  const counts = new Uint32Array(notations.length);
  const zeros = new Set<number>();
  for (const row of rows) {
    if (values[row] === 0) zeros.add(codes[row]);
    else if (Number.isFinite(values[row])) counts[codes[row]]++;
  }
  const filled = [...counts.keys()].filter((code) => counts[code] > 0);
  const used = filled.length > 0 ? filled : [...zeros];
  if (used.every((code) => code === 0)) return { unit: label.unit };

  const stated = unitNamed(label.unit);
  const meant = notations.map((notation) => asMeant(notation, label));
  const all = used.map((code) => meant[code]);
  const meanings = meant.map((notation) => meaningOf(notation, all, label));
  const known = used.flatMap((code) => {
    const meaning = meanings[code];
    return typeof meaning === "string" ? [] : { ...meaning, count: counts[code] };
  });
  const votes = rollup(
    known,
    (alike) => alike.reduce((total, { count }) => total + count, 0),
    ({ measure }) => measure,
  );
  const measure = stated?.measure ?? greatest(votes, ([, count]) => count)?.[0];
  const fitting = known.filter((one) => one.measure === measure);
  const unit = stated ? label.unit : fitting.length > 0 ? commonUnit(fitting.map(nameOf)) : "";
  const size = unitNamed(unit)?.size ?? multiplierNamed(unit) ?? 1;

  let failure: Omit<Outcome, "unit"> | undefined;
  for (const row of rows) {
    const value = values[row];
    if (value === 0 || !Number.isFinite(value)) continue;
    const meaning = meanings[codes[row]];
    if (typeof meaning !== "string" && meaning.measure === measure) {
      values[row] = scaled(value, meaning.size / size);
      continue;
    }
    values[row] = BAD;
    if (failure) continue;
    const isAmbiguous = typeof meaning === "string";
    const { form, unit: own, example } = notations[codes[row]];
    const cell = quote(
      isAmbiguous ? example : `${value}${form === "joined" ? "" : " "}${own}`.trim(),
    );
    const why = isAmbiguous ? meaning : mismatch(meaning.name, unit, stated !== undefined);
    failure = { fault: { row, cause: `${cell} ${why}` }, isAmbiguous };
  }
  const isMixed = !stated && counts[0] > 0 && meant[0].form === "plain";
  // Grafana, which sets a space before the letter, leaves small counts bare on purpose.
  const mayLackUnit = isMixed && (measure === "B" || all.some(({ form }) => form === "joined"));
  const row = mayLackUnit ? farBareRow(values, codes, rows) : undefined;
  const doubt = row === undefined ? undefined : { row, cause: bare(values[row] * size, measure) };
  return { unit: unit || (multiplierNamed(label.unit) ? "" : label.unit), doubt, ...failure };
}

/** The first bare number that is over a prefix's step away from all the cells that have a unit. */
function farBareRow(
  values: Float64Array,
  codes: Uint8Array,
  rows: Iterable<number>,
): number | undefined {
  const sizeAt = (row: number): number =>
    values[row] === BAD ? NaN : Math.abs(values[row]) || NaN;
  const [least, most] = extent(rows, (row) => (codes[row] === 0 ? NaN : sizeAt(row)));
  if (least === undefined) return undefined;
  for (const row of rows) {
    const size = codes[row] === 0 ? sizeAt(row) : NaN;
    if (size * PREFIX_STEP < least || size > most * PREFIX_STEP) return row;
  }
  return undefined;
}

function bare(value: number, measure?: string): string {
  const reading = measure === "B" ? "as bytes" : "as it stands";
  return (
    `"${Number(value.toPrecision(15))}" has no unit and is read ${reading}, which is far from ` +
    "the cells that have one. If it means something else, write its unit."
  );
}

const nameOf = ({ name }: { name: string }): string => name;

function mismatch(own: string, unit: string, isStated: boolean): string {
  if (own === "" && !isStated) return `has no unit, but most cells are in ${quote(unit)}.`;
  if (unit === "") return "is not a number like most cells, which have no unit.";
  const whose = isStated ? "the unit that is stated for it" : "the unit of most cells";
  return `cannot be converted to ${quote(unit)}, ${whose}.`;
}

/** Under `mem (G)`, the cell `8` is `8G`. Under `mem`, `8gb` counts no bits. */
function asMeant(notation: Notation, label: Label): Notation {
  const isSize = SIZES.test(label.name);
  if (notation.form === "plain" && multiplierNamed(label.unit) !== undefined) {
    return { ...notation, form: isSize ? "joined" : "spaced", unit: label.unit };
  }
  const bytes = isSize ? carelessBytes(notation.unit) : undefined;
  return bytes ? { ...notation, unit: bytes } : notation;
}

function meaningOf(notation: Notation, all: readonly Notation[], label: Label): Meaning {
  const { form, unit: name } = notation;
  if (form === "pair") return pairMeaning(all, label);
  if (name === "m" && all.every(({ unit }) => unit === "m" || unit === "") && !isTime(label.unit)) {
    return 'may be minutes, metres or thousandths. Write "min", or end the header with (s).';
  }
  const unit = unitNamed(name);
  if (unit) return { ...unit, name };
  if (carelessBytes(name)) return 'may count bits or bytes. Write a unit such as "MB" or "Mbit".';

  const stated = unitNamed(label.unit);
  const hasMultipliers = all.some((other) => multiplierNamed(other.unit) !== undefined);
  const isBytes = stated ? stated.measure === "B" : hasMultipliers && SIZES.test(label.name);
  if (form === "plain") {
    if (stated) return { ...stated, name: label.unit };
    if (isBytes) return { measure: "B", size: 1, name: "B" };
    return { measure: COUNT, size: 1, name: "" };
  }
  const size = multiplierNamed(name) ?? 1;
  // Slurm and du count sizes in 1024s, and join the letter to the number. Grafana does neither.
  const isDoubtful = form === "joined" && /^[KMGTP]$/.test(name);
  if (isBytes && (isDoubtful || name.endsWith("i"))) {
    const binary = `${name[0]}iB`;
    return { measure: "B", size: unitNamed(binary)?.size ?? 1, name: binary };
  }
  if (stated) {
    const takesPrefix = unitNamed(`k${stated.measure}`) !== undefined;
    return { measure: takesPrefix ? stated.measure : COUNT, size, name };
  }
  if (all.every(({ unit }) => unit === name)) return { measure: COUNT, size, name };
  if (!isDoubtful || DECIMAL_COUNTS.test(label.name)) return { measure: COUNT, size, name: "" };
  return "may count in 1000s or 1024s. End the header with its unit, such as (B) or (Hz).";
}

const isTime = (unit: string): boolean => unitNamed(unit)?.measure === "s";

function pairMeaning(all: readonly Notation[], { unit }: Label): Meaning {
  if (/^h+:m+$/i.test(unit)) return { measure: "s", size: 60, name: "s" };
  // squeue, ps and time leave out the hours when there are none.
  if (/m+:s+/i.test(unit) || all.some(({ form }) => form === "clock")) {
    return { measure: "s", size: 1, name: "s" };
  }
  return "may be minutes and seconds, or hours and minutes. End the header with (mm:ss) or (hh:mm).";
}
