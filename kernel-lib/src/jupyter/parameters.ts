import { FleetlensError, quote } from "../core/error";
import { unknownName } from "../core/names";
import { withoutSecrets } from "../core/secrets";
import { assignmentsIn, declarationsIn, type Declaration } from "../kernel/declarations";
import { sourceOf, type Cell, type Notebook } from "./notebook-file";
import { EXPECTED, mapTexts, parseValue, toLiteral, type Value } from "./parameter-values";

/** Values as they were typed, by name. */
export type Parameters = ReadonlyMap<string, string>;

const hasTag = (cell: Cell, tag: string): boolean =>
  cell.cell_type === "code" && cell.metadata.tags?.includes(tag) === true;

/** papermill leaves the values of its run in a cell of its own, which overrides the defaults. */
const isInjected = (cell: Cell): boolean => hasTag(cell, "injected-parameters");
const holdsParameters = (cell: Cell): boolean => hasTag(cell, "parameters") || isInjected(cell);

function parametersIn(cell: Cell): Declaration[] {
  const source = sourceOf(cell);
  const assignments = isInjected(cell) ? assignmentsIn(source) : [];
  return [...declarationsIn(source), ...assignments].sort((a, b) => a.start - b.start);
}

/**
 * A copy of `notebook` with `parameters` in place of the defaults. Each text among them goes
 * through `adapt`. `file` is for messages.
 */
export function withParameters(
  notebook: Notebook,
  file: string,
  parameters: Parameters,
  adapt: (text: string) => string = (text) => text,
): Notebook {
  const tagged = notebook.cells.filter(holdsParameters);
  if (tagged.length === 0 && parameters.size > 0) {
    throw new FleetlensError(
      'No cell has the tag "parameters". Add it to the cell that declares them, or leave -p out.',
      { file },
    );
  }
  const declared = tagged.flatMap(parametersIn);
  const known = [...new Set(declared.map(({ name }) => name))];
  const unknown = [...parameters.keys()].find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownName("parameter", unknown, known, { file });

  const rewrite = (cell: Cell): string =>
    // From the end, so that the places still to come do not move.
    parametersIn(cell).reduceRight((code, declaration) => {
      const { name, start, end } = declaration;
      const text = parameters.get(name);
      if (text === undefined) return code;
      const typed = declared.find((first) => first.name === name && first.type) ?? declaration;
      const literal = toLiteral(mapTexts(valueFor(typed, text, file), adapt));
      return code.slice(0, start) + (start === end ? " = " : "") + literal + code.slice(end);
    }, sourceOf(cell));
  const cells = notebook.cells.map((cell) =>
    holdsParameters(cell) ? { ...cell, source: rewrite(cell) } : cell,
  );
  return { ...notebook, cells };
}

function valueFor({ name, type }: Declaration, text: string, file: string): Value {
  const value = type && parseValue(text, type);
  if (value !== undefined) return value;
  const fault = type
    ? `takes ${EXPECTED[type]}, not ${quote(withoutSecrets(text))}`
    : "cannot be set. Declare it as string, number, boolean, or a list of one of them";
  throw new FleetlensError(`The parameter ${quote(name)} ${fault}.`, { file });
}
