import * as v from "valibot";
import { isNode, LineCounter, parseAllDocuments, type Document } from "yaml";
import { FleetlensError, messageOf, quote, type Place } from "../../../core/error";
import type { TextFile } from "./text-file";

// Far above any list of switches, and already seconds of work for the parser.
const MOST_CHARACTERS = 8e6;

type Path = readonly unknown[];

/** One document of a YAML file. Every scalar is text, so that the name `007` keeps its zeros. */
export interface YamlDocument {
  readonly value: unknown;
  /** The line of the value at a path, or of the nearest one that holds it. */
  readonly placeOf: (path: Path) => Place;
}

export const wholeNumber: v.GenericSchema<string, number> = v.pipe(
  v.string(),
  v.regex(/^[1-9]\d{0,14}$/, "a whole number from 1"),
  v.transform(Number),
);

export function parseYaml({ name: file, text }: TextFile): YamlDocument[] {
  if (text.length > MOST_CHARACTERS) {
    throw new FleetlensError(`The YAML is past the limit of ${MOST_CHARACTERS / 1e6} MB.`, {
      file,
    });
  }
  const lineCounter = new LineCounter();
  const placeAt = (offset: number): Place => ({ file, line: lineCounter.linePos(offset).line });
  const invalid = (error: unknown, place: Place): FleetlensError =>
    new FleetlensError(`This is not valid YAML: ${quote(messageOf(error))}.`, place);

  const open = (document: Document): YamlDocument => {
    const fault = document.errors.at(0);
    if (fault) throw invalid(fault, placeAt(fault.pos[0]));
    const placeOf = (path: Path): Place => {
      const node = document.getIn(path, true);
      if (isNode(node) && node.range) return placeAt(node.range[0]);
      return path.length > 0 ? placeOf(path.slice(0, -1)) : { file };
    };
    return { value: document.toJS(), placeOf };
  };
  const options = { schema: "failsafe", logLevel: "error", prettyErrors: false } as const;
  try {
    return parseAllDocuments(text, { ...options, lineCounter }).map(open);
  } catch (error) {
    // The parser throws on aliases that are unknown or multiply without end, and on deep nesting.
    throw error instanceof FleetlensError ? error : invalid(error, { file });
  }
}

const SHAPES = new Map([
  ["string", "text"],
  ["Array", "a list"],
  ["Object", "keys with values"],
]);

/** The document's value, if it has the schema's shape. A schema's own message says what fits. */
export function shaped<T>(schema: v.GenericSchema<unknown, T>, document: YamlDocument): T {
  const result = v.safeParse(schema, document.value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = issue.path?.map(({ key }) => key) ?? [];
  const key = path.findLast((step) => typeof step === "string");
  const subject = key === undefined ? "This" : quote(key);
  let cause = `${subject} takes ${SHAPES.get(issue.expected ?? "") ?? issue.message}.`;
  if (issue.expected === "never") cause = `${subject} is not a key here. Check its spelling.`;
  else if (issue.input === undefined) cause = `${subject} is missing.`;
  throw new FleetlensError(cause, document.placeOf(path));
}
