import type { Converter, ConvertResult, Diagnostic } from "tslab/dist/converter";
import type { Failure } from "./failure";
import { blankExports, spellOutProperties } from "./rewrite";

const MODULE_NOT_FOUND = 2307;

/** tslab's conversion of a cell, after our rewrites. */
export function compile(converter: Converter, declarations: string, cell: string): ConvertResult {
  const source = blankExports(cell);
  const spelledOut = spellOutProperties(source);
  const result = converter.convert(declarations, spelledOut);
  if (result.diagnostics.length === 0) return result;
  // Positions must be those of the text as it was typed.
  const asTyped = spelledOut === source ? result : converter.convert(declarations, source);
  if (result.diagnostics.some(({ code }) => code === MODULE_NOT_FOUND)) {
    // The compiler remembers a missing module until it sees other imports, and the user is
    // about to install or write this one.
    converter.convert(declarations, 'import "node:os";');
  }
  return asTyped.diagnostics.length > 0 ? asTyped : result;
}

/** Each of the compiler's complaints, above the line that it is about. */
export function compileFailure(diagnostics: readonly Diagnostic[], source: string): Failure {
  const lines = source.split(/\r?\n/);
  const traceback = diagnostics.flatMap(({ start, end, messageText, fileName }, index) => {
    // A chain of explanations comes as several diagnostics with the one position.
    if (index > 0 && diagnostics[index - 1].start === start) return [`  ${messageText}`];
    const place = `line ${start.line + 1}, column ${start.character + 1}`;
    if (fileName) return [`${fileName}, ${place}: ${messageText}`];
    const line = lines.at(start.line);
    if (line === undefined) return [`At the end of the cell: ${messageText}`];
    const width = (end.line === start.line ? end.character : line.length) - start.character;
    const underline = line.slice(0, start.character).replace(/\S/g, " ") + "~".repeat(width || 1);
    return [`${place}: ${messageText}`, `    ${line}`, `    ${underline}`];
  });
  return {
    ename: "CompileError",
    evalue: diagnostics[0].messageText,
    traceback: ["CompileError: The cell was not run.", ...traceback],
  };
}
