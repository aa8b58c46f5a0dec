import { readFileSync } from "node:fs";
import * as v from "valibot";
import { FleetlensError, messageOf, quote } from "../core/error";
import { checkFormat } from "./notebook-format";

/** The fields that we use. The others are kept as they are. */
export interface Notebook {
  readonly nbformat: 4;
  readonly nbformat_minor: number;
  readonly metadata: Fields;
  readonly cells: readonly Cell[];
}

export interface Cell {
  readonly id?: string;
  readonly cell_type: string;
  readonly source: string | readonly string[];
  readonly metadata: Fields & { readonly tags?: readonly string[] };
  readonly execution_count?: number | null;
  readonly outputs?: readonly Output[];
}

export interface Output {
  readonly text?: unknown;
  readonly data?: Fields;
  readonly metadata?: Fields;
}

type Fields = Readonly<Record<string, unknown>>;

const outputSchema = v.looseObject({ data: v.optional(v.record(v.string(), v.unknown())) });
const cellSchema = v.looseObject({
  cell_type: v.string(),
  source: v.union([v.string(), v.array(v.string())]),
  metadata: v.looseObject({ tags: v.optional(v.array(v.string())) }),
  outputs: v.optional(v.array(outputSchema)),
});
const notebookSchema = v.looseObject({
  nbformat: v.literal(4),
  nbformat_minor: v.number(),
  metadata: v.looseObject({
    kernelspec: v.optional(v.looseObject({ language: v.optional(v.string()) })),
  }),
  cells: v.array(cellSchema),
});

export const sourceOf = (cell: Cell): string => [cell.source].flat().join("");

/** Reads a notebook that our kernel can run. */
export function readNotebook(file: string): Notebook {
  const notebook = parseJson(file);
  if (!v.is(notebookSchema, notebook)) {
    throw new FleetlensError("This is not a notebook of format 4. Save it in JupyterLab.", {
      file,
    });
  }
  const language = notebook.metadata.kernelspec?.language ?? "typescript";
  if (!/^(type|java)script$/i.test(language)) {
    throw new FleetlensError(
      `This notebook is in ${quote(language)}, not TypeScript. Run it with nbconvert or papermill.`,
      { file },
    );
  }
  checkFormat(notebook, file);
  return notebook;
}

function parseJson(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
  } catch (error) {
    const cause = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
    throw new FleetlensError(`Cannot read this notebook (${cause}). Give an .ipynb file.`, {
      file,
    });
  }
}
