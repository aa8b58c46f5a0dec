import * as ts from "@tslab/typescript-for-tslab";
import { esModuleToCommonJSModule } from "tslab/dist/converter";

// tslab keeps a notebook's variables on one `exports` object, and turns each use of an earlier
// cell's `x` into `exports.x`. These rewrites mend the cases which that misses.

type Insertion = readonly [position: number, text: string];

/**
 * `{ x }` becomes `{ x: x }`, where tslab sees the variable. The pattern `{ x: y }` becomes
 * `{ "x": y }`, where it does not take the property for one.
 */
export function spellOutProperties(source: string): string {
  return insert(source, "cell.ts", (node) => {
    if (ts.isShorthandPropertyAssignment(node)) return [[node.getStart(), `${node.name.text}: `]];
    if (ts.isBindingElement(node) && node.propertyName && ts.isIdentifier(node.propertyName)) {
      return surround(node.propertyName, '"', '"');
    }
    return [];
  });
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

/** The names that a compiled cell gives a value. The compiler clears them all at its start. */
export function declaredNames(compiled: string): string[] {
  const clearings = compiled.match(/^(exports\.\S+ = )+void 0;$/gm) ?? [];
  return clearings.flatMap((line) => [...line.matchAll(/exports\.(\S+)/g)].map(([, name]) => name));
}

/** Imports are compiled to getters, which a later cell could not declare again. */
export function assignImports(compiled: string): string {
  const getter =
    /^Object\.defineProperty\(exports, (".+"), \{ enumerable: true, get: function \(\) \{ return (.+); \} \}\);$/gm;
  return compiled.replace(getter, "exports[$1] = $2;");
}

/** Moves `let` and `var` onto `exports`, so that a cell's functions see later cells' assignments. */
export function shareMutableVariables(compiled: string): string {
  const declared = new Set(declaredNames(compiled));
  const isShared = ({ name }: ts.VariableDeclaration): boolean =>
    !ts.isIdentifier(name) || declared.has(name.text);
  const marked = insert(compiled, "cell.js", (node) =>
    ts.isVariableStatement(node) &&
    ts.isSourceFile(node.parent) &&
    !(node.declarationList.flags & ts.NodeFlags.Const) &&
    node.declarationList.declarations.some(isShared)
      ? [[node.getStart(), "export "]]
      : [],
  );
  return marked === compiled ? compiled : esModuleToCommonJSModule(marked, ts.ScriptTarget.ES2022);
}

/** Passes whatever the code awaits through the function `gate`, which decides if it resumes. */
export function gateAwaits(compiled: string, gate: string): string {
  return insert(compiled, "cell.js", (node) => {
    if (ts.isAwaitExpression(node)) return surround(node.expression, ` ${gate}(`, ")");
    if (ts.isForOfStatement(node) && node.awaitModifier) {
      return surround(node.statement, `{ await ${gate}(); `, " }");
    }
    return [];
  });
}

/** tslab's own test for this misses `for await` and `await (x)`. */
export function awaitsAtTopLevel(compiled: string): boolean {
  const awaits = (node: ts.Node): boolean =>
    ts.isAwaitExpression(node) ||
    (ts.isForOfStatement(node) && node.awaitModifier !== undefined) ||
    (!ts.isFunctionLike(node) && node.forEachChild(awaits) === true);
  return awaits(parse(compiled, "cell.js"));
}

function parse(code: string, name: string): ts.SourceFile {
  // As a module, so that `await (x)` at the top level is not read as a call.
  return ts.createSourceFile(name, `${code}\nexport {};`, ts.ScriptTarget.ES2022, true);
}

function surround(node: ts.Node, before: string, after: string): Insertion[] {
  return [
    [node.getStart(), before],
    [node.end, after],
  ];
}

function insert(code: string, name: string, choose: (node: ts.Node) => Insertion[]): string {
  const insertions: Insertion[] = [];
  const visit = (node: ts.Node): void => {
    node.forEachChild(visit);
    insertions.push(...choose(node));
  };
  visit(parse(code, name));

  let result = "";
  let copied = 0;
  for (const [position, addition] of insertions.sort(([a], [b]) => a - b)) {
    result += code.slice(copied, position) + addition;
    copied = position;
  }
  return result + code.slice(copied);
}
