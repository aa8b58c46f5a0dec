import * as ts from "@tslab/typescript-for-tslab";
import { applyEdits, before, collectEdits, parse, surround, type Edit } from "./edits";

export const GATE = "__fleetlensGate";
export const GATE_EACH = "__fleetlensGateEach";
export const THROWN = "__fleetlensThrown";

/**
 * `{ x }` becomes `{ x: x }`, where tslab sees the variable. The pattern `{ x: y }` becomes
 * `{ "x": y }`, where it does not take the property for one.
 */
export function spellOutProperties(source: string): string {
  const edits = collectEdits(parse(source, "cell.ts"), (node) => {
    if (ts.isShorthandPropertyAssignment(node)) return [before(node, `${node.name.text}: `)];
    if (ts.isBindingElement(node) && node.propertyName && ts.isIdentifier(node.propertyName)) {
      return surround(node.propertyName, '"', '"');
    }
    return [];
  });
  return applyEdits(source, edits);
}

/** tslab exports every name itself, and a second `export` clashes. Spaces keep the positions. */
export function blankExports(source: string): string {
  let result = source;
  for (const statement of parse(source, "cell.ts").statements) {
    const modifiers = (ts.canHaveModifiers(statement) && ts.getModifiers(statement)) || [];
    if (modifiers.some(({ kind }) => kind === ts.SyntaxKind.DefaultKeyword)) continue;
    const keyword = modifiers.find(({ kind }) => kind === ts.SyntaxKind.ExportKeyword);
    if (keyword)
      result = result.slice(0, keyword.getStart()).padEnd(keyword.end) + result.slice(keyword.end);
  }
  return result;
}

/**
 * Passes whatever the code awaits through the function `GATE` or `GATE_EACH`, which decides if it
 * resumes, and a thrown value that may have no stack through `THROWN`. Each is told the position.
 */
export function traceAwaitsAndThrows(node: ts.Node): Edit[] {
  const through = (name: string, value: ts.Node): Edit[] =>
    surround(value, ` ${name}(${node.getStart()}, (`, "))");
  if (ts.isAwaitExpression(node)) return through(GATE, node.expression);
  if (ts.isThrowStatement(node) && !ts.isNewExpression(node.expression)) {
    return through(THROWN, node.expression);
  }
  if (ts.isForOfStatement(node) && node.awaitModifier) return through(GATE_EACH, node.expression);
  return [];
}

/** tslab's own test for this misses `for await` and `await (x)`. */
export function awaitsAtTopLevel(compiled: ts.SourceFile): boolean {
  const awaits = (node: ts.Node): boolean =>
    ts.isAwaitExpression(node) ||
    (ts.isForOfStatement(node) && node.awaitModifier !== undefined) ||
    (!ts.isFunctionLike(node) && node.forEachChild(awaits) === true);
  return awaits(compiled);
}
