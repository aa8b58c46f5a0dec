import { FleetlensError, quote } from "../core/error";
import { unknownName } from "../core/names";
import { withoutSecrets } from "../core/secrets";
import { declarationsIn, type Declaration } from "../kernel/declarations";
import { sourceOf, type Cell, type Notebook } from "./notebook-file";
import { EXPECTED, mapTexts, parseValue, toLiteral, type Value } from "./parameter-values";

/** Values as they were typed, by name. */
export type Parameters = ReadonlyMap<string, string>;

const holdsParameters = (cell: Cell): boolean =>
  cell.cell_type === "code" && cell.metadata.tags?.includes("parameters") === true;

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
  const known = tagged.flatMap((cell) => declarationsIn(sourceOf(cell))).map(({ name }) => name);
  const unknown = [...parameters.keys()].find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownName("parameter", unknown, known, { file });

  const rewrite = (source: string): string =>
    // From the end, so that the places still to come do not move.
    declarationsIn(source).reduceRight((code, declaration) => {
      const { name, start, end } = declaration;
      const text = parameters.get(name);
      if (text === undefined) return code;
      const literal = toLiteral(mapTexts(valueFor(declaration, text, file), adapt));
      return code.slice(0, start) + (start === end ? " = " : "") + literal + code.slice(end);
    }, source);
  const cells = notebook.cells.map((cell) =>
    holdsParameters(cell) ? { ...cell, source: rewrite(sourceOf(cell)) } : cell,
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
