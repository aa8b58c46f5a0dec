import { FleetlensError, quote } from "./error";
import { formatCount } from "./format";
import { unknownName } from "./names";

/** What an option takes. `expected` completes "The option window takes …". */
export interface Rule {
  readonly expected: string;
  readonly accepts: (value: unknown) => boolean;
  readonly isRequired?: boolean;
}

export type Rules = Readonly<Record<string, Rule>>;

/** Checks each option that has a rule, and refuses any name that is not there or among `others`. */
export function checkOptions(options: object, rules: Rules, others: readonly string[] = []): void {
  rejectUnknownOptions(options, [...Object.keys(rules), ...others]);
  checkValues(options, rules);
}

/** Checks the options that have a rule, and leaves the rest to the caller. */
export function checkValues(options: object, rules: Rules): void {
  for (const [name, given] of Object.entries(rules)) {
    const value = (options as Record<string, unknown>)[name];
    if (value === undefined) {
      if (given.isRequired)
        throw new FleetlensError(`The option ${name} is needed. Give ${given.expected}.`);
    } else if (!given.accepts(value)) throw badOption(name, value, given.expected);
  }
}

/** For the options in which null has always meant the default, as settings in JSON give it. */
export function withoutNulls<Options extends object>(options: Options): Options {
  if (!isRecord(options)) return options;
  return Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== null),
  ) as Options;
}

/** A misspelt option would otherwise fall back to its default unnoticed. */
export function rejectUnknownOptions(options: object | undefined, known: readonly string[]): void {
  if (!isRecord(options)) {
    const example = `{ ${known.slice(0, 3).join(", ")} }`;
    throw new FleetlensError(`Give the options as an object, such as ${example}.`);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) throw unknownName("option", unknown, known);
}

export function badOption(name: string, value: unknown, expected: string): FleetlensError {
  const isPlain = typeof value === "number" || typeof value === "boolean" || value === null;
  const other = isPlain ? String(value) : `this ${Array.isArray(value) ? "array" : typeof value}`;
  const given = typeof value === "string" ? quote(value) : other;
  return new FleetlensError(`The option ${name} takes ${expected}, not ${given}.`);
}

/** Names an option for users of the library and of the command line alike. */
export function theOption(name: string, flag?: string): string {
  const dashed = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return `the option ${name} (${flag ?? `--${dashed}`})`;
}

/** A message that may advise `theOption`, as it is told where a file is opened with a click. */
export function forReaderWithoutOptions(message: string): string {
  const plain = message.replace(/(the option [\w.]+) \(--[^)]+\)/g, "$1");
  return plain === message ? message : `${plain} To give an option, read the file in a notebook.`;
}

/**
 * What was given as `metric` or `metrics`, say. The two are spellings of one option, so the later
 * one counts, as in `{ ...result.settings, metric: "power" }`.
 */
export function eitherSpelling(
  options: object,
  singular: string,
): { name: string; value: unknown } | undefined {
  return Object.entries(options)
    .map(([name, value]: [string, unknown]) => ({ name, value }))
    .findLast(
      ({ name, value }) =>
        [singular, `${singular}s`].includes(name) && (value ?? undefined) !== undefined,
    );
}

/** The one name or more of an option that has both spellings. */
export function namesGiven(options: object, singular: string): readonly string[] | undefined {
  const given = eitherSpelling(options, singular);
  if (!given) return undefined;
  const names: unknown[] = given.value instanceof Set ? [...given.value] : [given.value].flat();
  if (names.length > 0 && names.every(isText)) return names;
  throw badOption(given.name, given.value, "a name, or an array of one name or more");
}

/** The options that `namesGiven` reads for a function that chooses metrics and clusters. */
export const METRICS_AND_CLUSTERS: readonly string[] = ["metric", "metrics", "cluster", "clusters"];

export const isText = (value: unknown): value is string => typeof value === "string";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const rule = (expected: string, accepts: Rule["accepts"]): Rule => ({ expected, accepts });
export const required = (given: Rule): Rule => ({ ...given, isRequired: true });

export const anyText: Rule = rule("text", isText);
export const trueOrFalse: Rule = rule("true or false", (value) => typeof value === "boolean");
export const aFunction: Rule = rule("a function", (value) => typeof value === "function");
export const arrayOfNames: Rule = rule(
  "an array of names",
  (value) => Array.isArray(value) && value.every(isText),
);

export function filledText(expected: string): Rule {
  return rule(expected, (value) => isText(value) && value !== "");
}

export function oneOf(choices: readonly string[]): Rule {
  return {
    // Worded only for an error, since rules are made at start-up and Intl is slow to load.
    get expected() {
      return new Intl.ListFormat("en", { type: "disjunction" }).format(choices.map(quote));
    },
    accepts: (value) => isText(value) && choices.includes(value),
  };
}

export function aNumber(expected: string, accepts: (value: number) => boolean): Rule {
  return rule(expected, (value) => typeof value === "number" && accepts(value));
}

export function numberFrom(least: number, most: number = Number.MAX_VALUE): Rule {
  const limits = most < Number.MAX_SAFE_INTEGER ? ` to ${formatCount(most)}` : "";
  return aNumber(`a number from ${least}${limits}`, (value) => value >= least && value <= most);
}

export function wholeFrom(least: number, most: number = Number.MAX_SAFE_INTEGER): Rule {
  const { expected, accepts } = numberFrom(least, most);
  return rule(
    expected.replace("number", "whole number"),
    (value) => Number.isInteger(value) && accepts(value),
  );
}
