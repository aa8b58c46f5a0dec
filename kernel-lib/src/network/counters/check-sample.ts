import { FleetlensError, quote } from "../../core/error";
import { formatCount } from "../../core/format";
import { unknownName } from "../../core/names";
import {
  anyText,
  filledText,
  isRecord,
  isText,
  oneOf,
  trueOrFalse,
  type Rule,
} from "../../core/options";
import type { Topology } from "../topology/topology";
import { COMBINATIONS } from "./gauges";
import type { Sample } from "./source";

export const MOST_COUNTERS = 256;
const LAST_TIME = 8.64e15;

const optional = (rule: Rule): Rule => ({
  get expected() {
    return rule.expected;
  },
  accepts: (value) => value === undefined || rule.accepts(value),
});

const name = filledText("a name");
const flag = optional(trueOrFalse);
const list = optional({ expected: "an array", accepts: Array.isArray });
const time = optional({
  expected: "milliseconds since 1970",
  accepts: (value) => typeof value === "number" && Math.abs(value) <= LAST_TIME,
});
const numbers = optional({
  expected: "an array of numbers, with NaN for missing",
  accepts: (value) =>
    Array.isArray(value)
      ? value.every((item) => typeof item === "number")
      : ArrayBuffer.isView(value) && typeof (value as Partial<Float64Array>)[0] !== "bigint",
});

const checkTop = checker({
  time,
  label: optional(anyText),
  readings: list,
  counters: optional({ expected: "an object with a key for each counter", accepts: isRecord }),
  down: list,
  notes: optional({
    expected: "an array of sentences",
    accepts: (value) => Array.isArray(value) && value.every(isText),
  }),
  synthetic: flag,
});
const checkReading = checker({
  counter: name,
  node: name,
  device: optional(anyText),
  port: optional(anyText),
  direction: optional({
    expected: '"in" or "out"',
    accepts: (value) => value === "in" || value === "out",
  }),
  value: {
    expected: "a number or a bigint",
    accepts: (value) => typeof value === "number" || typeof value === "bigint",
  },
  unit: optional(anyText),
  cumulative: flag,
  saturated: flag,
  combine: optional(oneOf(COMBINATIONS)),
  time,
});
const checkDown = checker({ node: name, cause: anyText });
const checkArrays = checker({ unit: optional(anyText), nodes: numbers, links: numbers });

/** Refuses a malformed sample as a whole, before it can disturb any total. */
export function checkSample(topology: Topology, sample: Sample): void {
  checkTop(sample, "sample");
  const { readings = [], counters = {}, down = [] } = sample;
  const names = new Set<string>();
  for (let index = 0; index < readings.length; index++) {
    checkReading(readings[index], "sample.readings", index);
    names.add(readings[index].counter);
  }
  for (const [index, target] of down.entries()) checkDown(target, "sample.down", index);
  for (const [counter, arrays] of Object.entries(counters)) {
    const path = `sample.counters[${quote(counter)}]`;
    checkArrays(arrays, path);
    if (names.has(counter)) refuse(`${path} is also among the readings. Give it in one way.`);
    if (!arrays.nodes && !arrays.links) refuse(`${path} needs nodes, links or both.`);
    for (const part of ["nodes", "links"] as const) {
      const [given, wanted] = [arrays[part]?.length, topology[part].length];
      if (!arrays[part] || given === wanted) continue;
      refuse(
        `${path}.${part} has a length of ${formatCount(given ?? 0)}, but the topology has ` +
          `${formatCount(wanted)} ${part}. Give one value for each, with NaN for missing.`,
      );
    }
    names.add(counter);
  }
  if (names.size > MOST_COUNTERS) {
    refuse(`A sample has ${formatCount(names.size)} counters; the limit is ${MOST_COUNTERS}.`);
  }
}

function checker(
  fields: Readonly<Record<string, Rule>>,
): (value: unknown, path: string, index?: number) => void {
  const entries = Object.entries(fields);
  const keys = Object.keys(fields);
  return (value, path, index) => {
    const where = (): string => (index === undefined ? path : `${path}[${index}]`);
    if (!isRecord(value)) {
      return refuse(`${where()} must be an object with ${keys.join(", ")}, not ${shown(value)}.`);
    }
    for (const key in value) {
      if (!Object.hasOwn(fields, key)) throw unknownName(`field of ${where()} named`, key, keys);
    }
    for (const [key, rule] of entries) {
      if (rule.accepts(value[key])) continue;
      refuse(`${where()}.${key} must be ${rule.expected}, not ${shown(value[key])}.`);
    }
  };
}

function shown(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return "this array";
  if (isRecord(value) || typeof value === "function") return `this ${typeof value}`;
  return String(value);
}

function refuse(message: string): never {
  throw new FleetlensError(message);
}
