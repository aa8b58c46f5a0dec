import { isWrittenTime } from "./cell-looks";
import type { Quantities } from "./quantities";
import { multiplierNamed, splitUnit, unitNamed } from "./units";

const NAMING =
  /(?:^| )(?:ids?|bus|bdf|pcie?|addr(?:ess)?|mac|ip|serial|[ug]uid|name|model|version|partition|queue|qos|label|type|sku|hash|commit|code|list)$|^(?:slot|rack|row|chassis|position|location|room|bay)$/;
const MOMENT =
  /^(?:(?:job|run|local|utc) )?(?:start(?:ed)?|end(?:ed)?|begin|finish(?:ed)?|stop(?:ped)?|submit(?:ted)?|clock|hour|local|utc|time of day|tod)(?: ?time| at)?$/;
/** As the only letter of a column, each is more often part of a name: `1A`, `7B`, `3d`. */
const NAME_LETTERS = /^[ABbdF]$/;
const LETTERED = /^\d+[a-z]$/i;

/** `pci.bus_id` is `pci bus id`, and `StartTime` is `start time`. */
export function wordsIn(header: string): string {
  return splitUnit(header)
    .name.replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .replace(/[\s_.:-]+/g, " ")
    .toLowerCase();
}

/** Why cells that read as quantities, such as `1C` or `14:05:00`, are none in this column. */
export function whyNoQuantities(
  header: string,
  quantities: Quantities,
  otherText = "",
): "names" | "times of day" | undefined {
  const [, ...notations] = quantities.notations;
  const words = wordsIn(header);
  if (notations.every(({ form }) => form === "clock" || form === "pair")) {
    if (MOMENT.test(words)) return "times of day";
    return NAMING.test(words) || quantities.mayBeAddresses ? "names" : undefined;
  }
  if (NAMING.test(words) && notations.every(({ form }) => form === "joined")) return "names";
  if (quantities.hasClearUnit || unitNamed(splitUnit(header).unit)) return undefined;
  const measures = new Set(
    notations.map(({ unit }) => (multiplierNamed(unit) ? "B" : unitNamed(unit)?.measure)),
  );
  const isNames =
    measures.size > 1 ||
    LETTERED.test(otherText) ||
    notations.every(({ unit }) => NAME_LETTERS.test(unit));
  return isNames ? "names" : undefined;
}

/** A number with something around it, as in `$3`, `<0.1`, `12 tokens`, `9.5 ± 0.2` or `[1.5, 2]`. */
const DECORATED_NUMBER = /^[^\w\s]{0,2} ?\d[\d.,]*(?:e[+-]?\d+)?(?:$|[^\w:.-]|[^\d\s.,:-]{1,8}$)/i;
/** A record with numbers in it, as Python and DuckDB print one. */
const RECORD = /^\{.*?[:=] ?-?\d/;
const ODD_DURATION = /^(?:\d+[-.+ ])?\d{1,3}:\d\d:\d\d|^P\d+[YM]|^\d+[dhm] ?\d/;

/** Whether a column with this name and this text may hold measurements, so that its loss matters. */
export function mayBeMeasured(header: string, text: string): boolean {
  const words = wordsIn(header);
  if (NAMING.test(words) || MOMENT.test(words) || /^\d+\.\d+\.\d/.test(text)) return false;
  if (isWrittenTime(text)) return false;
  const start = text.slice(0, 60);
  return (
    [DECORATED_NUMBER, ODD_DURATION, RECORD].some((form) => form.test(start)) ||
    splitUnit(header).unit !== ""
  );
}

const SETTING = { mostValues: 8, rowsPerValue: 4, leastStep: 1.2 };

/** Whether numbers are a few values, far apart and often repeated, as those that someone chose are. */
export function looksChosen(columns: readonly Float64Array[]): boolean {
  const distinct = new Set<number>();
  let filled = 0;
  for (const values of columns) {
    for (const value of values) {
      if (!Number.isFinite(value)) continue;
      filled++;
      if (distinct.add(value).size > SETTING.mostValues) return false;
    }
  }
  const sorted = [...distinct].sort((a, b) => a - b);
  return (
    filled >= SETTING.rowsPerValue * Math.max(sorted.length, 1) &&
    sorted.every((value, at) => at === 0 || value >= SETTING.leastStep * sorted[at - 1])
  );
}
