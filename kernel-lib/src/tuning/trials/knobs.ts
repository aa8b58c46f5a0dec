import { FleetlensError, quote } from "../../core/error";
import { unknownName } from "../../core/names";
import { isRecord, rejectUnknownOptions } from "../../core/options";

export type KnobValue = string | number | boolean;

export interface ChoiceKnob {
  readonly choices: readonly (string | number)[];
  /** Default: the first choice. */
  readonly value?: string | number;
}

export interface NumberKnob {
  readonly min: number;
  readonly max: number;
  /** Allows only `min` plus a whole number of steps. */
  readonly step?: number;
  readonly value: number;
}

export interface SwitchKnob {
  readonly value: boolean;
}

/** Something an application can be told. Its `value` is what the application runs with at first. */
export type Knob = ChoiceKnob | NumberKnob | SwitchKnob;
export type Knobs = Readonly<Record<string, Knob>>;

type ValueOf<Kind> = Kind extends { readonly choices: readonly (infer Choice)[] }
  ? Choice
  : Kind extends NumberKnob
    ? number
    : boolean;

/** A value for each knob. */
export type KnobValues<Declared extends Knobs = Knobs> = {
  readonly [Name in keyof Declared]: ValueOf<Declared[Name]>;
};

/** In steps, so that 0.1 + 0.2 is three steps of 0.1. */
const STEP_TOLERANCE = 1e-6;

/** A checked copy of what a notebook declared. */
export function checkKnobs(given: unknown): Knobs {
  if (!isRecord(given) || Object.keys(given).length === 0) {
    throw new FleetlensError(
      'The option knobs takes one knob or more, as in { order: { choices: ["ring", "shuffled"] } }.',
    );
  }
  return Object.fromEntries(
    Object.entries(given).map(([name, knob]) => [name, checkKnob(name, knob)]),
  );
}

export function firstValues(knobs: Knobs): KnobValues {
  return Object.fromEntries(Object.entries(knobs).map(([name, knob]) => [name, firstOf(knob)]));
}

/** Values for some of the knobs, which may come from a browser. */
export function checkKnobValues(knobs: Knobs, given: unknown): KnobValues {
  if (!isRecord(given)) throw new FleetlensError("Give the values in an object, by knob name.");
  return Object.fromEntries(
    Object.entries(given).map(([name, value]) => {
      if (!Object.hasOwn(knobs, name)) throw unknownName("knob", name, Object.keys(knobs));
      return [name, checkValue(name, knobs[name], value)];
    }),
  );
}

function firstOf(knob: Knob): KnobValue {
  return "choices" in knob ? (knob.value ?? knob.choices[0]) : knob.value;
}

function checkKnob(name: string, knob: unknown): Knob {
  const needs = (what: string): Error =>
    new FleetlensError(`The knob ${quote(name)} needs ${what}.`);
  if (name.trim() === "" || name === "prototype" || name in Object.prototype) {
    throw needs("another name");
  }
  const shapes = "{ choices }, { min, max, value } or { value: true or false }";
  if (!isRecord(knob)) throw needs(shapes);
  const { choices, min, max, step, value } = knob;

  if (choices !== undefined) {
    rejectUnknownOptions(knob, ["choices", "value"]);
    if (
      !Array.isArray(choices) ||
      choices.length === 0 ||
      ![...(choices as unknown[])].every(isChoice)
    ) {
      throw needs("a list of choices, each a text or a number");
    }
    if (new Set(choices.map(String)).size < choices.length) throw needs("choices that differ");
    const checked = { choices: [...(choices as (string | number)[])] };
    return { ...checked, value: checkValue(name, checked, value ?? choices[0]) as string | number };
  }
  rejectUnknownOptions(knob, ["choices", "min", "max", "step", "value"]);
  if ([min, max, step].every((part) => part === undefined)) {
    if (typeof value !== "boolean") throw needs(shapes);
    return { value };
  }
  if (!isNumber(min) || !isNumber(max) || min >= max) throw needs("a min below its max");
  if (step !== undefined && !(isNumber(step) && step > 0)) throw needs("a step above 0");
  if (!isNumber(value)) throw needs("a value: the number that the application starts with");
  const checked = { min, max, ...(step !== undefined && { step }), value };
  checkValue(name, checked, value);
  return checked;
}

function checkValue(name: string, knob: Knob, value: unknown): KnobValue {
  const takes = (what: string): Error =>
    new FleetlensError(`The knob ${quote(name)} takes ${what}, not ${describe(value)}.`);
  if ("choices" in knob) {
    if (isChoice(value) && knob.choices.includes(value)) return value;
    throw takes(`one of ${knob.choices.map(describe).join(", ")}`);
  }
  if (!("min" in knob)) {
    if (typeof value === "boolean") return value;
    throw takes("true or false");
  }
  const { min, max, step } = knob;
  if (isNumber(value) && value >= min && value <= max) {
    const steps = step === undefined ? 0 : (value - min) / step;
    if (Math.abs(steps - Math.round(steps)) < STEP_TOLERANCE) return value;
  }
  throw takes(`a number from ${min} to ${max}${step === undefined ? "" : ` in steps of ${step}`}`);
}

function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return "a list";
  return isRecord(value) || typeof value === "function" ? "an object" : String(value);
}

function isNumber(value: unknown): value is number {
  return Number.isFinite(value);
}

function isChoice(value: unknown): value is string | number {
  return typeof value === "string" || isNumber(value);
}
