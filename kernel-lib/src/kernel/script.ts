import { SourceMap, type SourceMapPayload } from "node:module";
import { basename } from "node:path";
import * as ts from "@tslab/typescript-for-tslab";
import { CELL_PREFIX } from "./converter";
import { applyEdits, positionBefore, type Edit } from "./edits";

/** Code that Node can run, with the way back to what the user wrote. */
export interface Script {
  readonly code: string;
  /** The line of the source for a place in `code`. All count from 1, as in a stack trace. */
  locate(line: number, column: number): SourceLine | undefined;
  /** The same for a position in the converter's output. */
  lineAt(position: number): SourceLine | undefined;
}

export interface SourceLine {
  /** The name of an imported file, without its folder. */
  readonly file?: string;
  readonly line: number;
  readonly text: string;
}

interface Place {
  readonly line: number;
  readonly character: number;
}

interface ScriptOptions {
  readonly edits?: readonly Edit[];
  /** Code of one line to put first. */
  readonly prelude?: string;
  /** A cell as typed. The compiler was given it with changes within its lines. */
  readonly source?: string;
}

const INLINE_MAP = /\/\/# sourceMappingURL=data:application\/json;base64,(\S*)\s*$/;

/** Turns an output of the converter into CommonJS. */
export function toScript(output: string, options: ScriptOptions = {}): Script {
  const { edits = [], prelude = "", source } = options;
  const edited = applyEdits(output, edits).replace(INLINE_MAP, "");
  const { outputText, sourceMapText = "" } = ts.transpileModule(`${edited}\nexport {};`, {
    fileName: "cell.js",
    compilerOptions: {
      module: ts.ModuleKind.CommonJS,
      target: ts.ScriptTarget.ES2022,
      esModuleInterop: true,
      noImplicitUseStrict: true,
      sourceMap: true,
    },
  });

  const locate: Script["locate"] = (line, column) => {
    // The prelude is the first line.
    const inEdited = traceBack(sourceMapText, { line: line - 2, character: column - 1 });
    if (!inEdited) return undefined;
    const start = linesOf(edited).getLineStarts()[inEdited.line];
    return lineAt(positionBefore(edits, start + inEdited.character));
  };
  const lineAt: Script["lineAt"] = (position) => {
    const map = Buffer.from(INLINE_MAP.exec(output)?.[1] ?? "", "base64").toString();
    const inSource = traceBack(map, linesOf(output).getLineAndCharacterOfPosition(position));
    if (!inSource) return undefined;

    const { sources, sourcesContent } = JSON.parse(map) as SourceMapPayload;
    const [compiled] = sourcesContent;
    const file = source === undefined ? basename(sources[0]) : undefined;
    const added = compiled.startsWith(CELL_PREFIX) ? CELL_PREFIX : "";
    const index = inSource.line - (added ? 1 : 0);
    const lines = (source ?? compiled.slice(added.length)).split(/\r\n|[\r\n\u2028\u2029]/);
    return index in lines ? { file, line: index + 1, text: lines[index] } : undefined;
  };
  return {
    code: `${prelude}\n${outputText.replace(/\/\/# sourceMappingURL=\S+$/, "")}`,
    locate,
    lineAt,
  };
}

function linesOf(text: string): ts.SourceFile {
  return ts.createSourceFile("cell.js", text, ts.ScriptTarget.ES2022);
}

function traceBack(map: string, { line, character }: Place): Place | undefined {
  if (map === "") return undefined;
  const sourceMap = new SourceMap(JSON.parse(map) as SourceMapPayload);
  // In a line that starts with `.name` or `?.name`, only the name has an entry.
  for (const skipped of [0, 1, 2]) {
    const entry = sourceMap.findEntry(line, character + skipped);
    if ("originalLine" in entry && entry.generatedLine === line) {
      return { line: entry.originalLine, character: entry.originalColumn };
    }
  }
  return undefined;
}
