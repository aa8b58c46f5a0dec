import * as ts from "@tslab/typescript-for-tslab";
import { after, before, surround, type Edit } from "./edits";

// tslab keeps a notebook's variables on one `exports` object, and turns each use of an earlier
// cell's `x` into `exports.x`. Within the cell that declares it, `x` would stay a variable of its
// own, which a later declaration cannot reach and a throw would lose.

/** The function that a cell calls with the names that it has just given a value. */
export const DECLARED = "__fleetlensDeclared";

/** The function that a cell calls with a name that it has just imported, and a way to read it. */
export const IMPORTED = "__fleetlensImported";

const ANY_VALUE = ts.SymbolFlags.Value | ts.SymbolFlags.Alias;

export interface Sharing {
  /** The names that the cell gives a value if it runs to its end. */
  readonly names: readonly string[];
  /** Declares the functions and each `var`, which exist from the first line on. */
  readonly hoisted: string;
  readonly edit: (node: ts.Node) => Edit[];
}

/** Makes reading `name` an error until it has a value. */
export function guardUntilDeclared(variables: object, name: string): void {
  if (Object.hasOwn(Object.getPrototypeOf(variables) as object, name)) return;
  readUntilSet(variables, name, () => {
    throw new ReferenceError(`${name} is not defined: its declaration has not run.`);
  });
}

/** What `name` holds, or undefined if its declaration has not run. */
export function valueIfDeclared(variables: object, name: string): unknown {
  try {
    return Reflect.get(variables, name);
  } catch {
    return undefined;
  }
}

/**
 * An import follows its module's variable, unless the name has been a variable of the notebook.
 * Deleting that one would make V8 turn `variables` into a hash table, five times as slow to use.
 */
export function followImport(variables: object, name: string, read: () => unknown): void {
  if (Object.hasOwn(variables, name)) Reflect.set(variables, name, read());
  else readUntilSet(variables, name, read);
}

/** On the prototype, since a Proxy, or an accessor on the object itself, would slow every use. */
function readUntilSet(variables: object, name: string, get: () => unknown): void {
  Object.defineProperty(Object.getPrototypeOf(variables), name, {
    configurable: true,
    get,
    set: (value: unknown) => {
      const plain = { writable: true, enumerable: true, configurable: true };
      Object.defineProperty(variables, name, { ...plain, value });
    },
  });
}

/** Moves every name at the top level of a compiled cell onto `exports`, as it is declared. */
export function shareVariables(file: ts.SourceFile): Sharing {
  const checker = checkerOf(file);
  // tslab lists the names last, and `parse` adds an empty list.
  const list = file.statements.filter(ts.isExportDeclaration).at(-2);
  const listed =
    list?.exportClause && ts.isNamedExports(list.exportClause) && !list.moduleSpecifier;
  const shared = new Map<ts.Symbol | undefined, ts.Declaration>();
  for (const specifier of listed ? list.exportClause.elements : []) {
    const symbol = checker.resolveName(specifier.name.text, file, ANY_VALUE, true);
    const declaration = symbol?.declarations?.find((one) => !isNestedVariable(one));
    if (declaration) shared.set(symbol, declaration);
  }
  const declarationOf = (name: ts.Node): ts.Declaration | undefined =>
    shared.get(checker.getSymbolAtLocation(name));
  const namesIn = (node: ts.Node): string[] =>
    boundNames(node)
      .filter(declarationOf)
      .map(({ text }) => text);

  const edit = (node: ts.Node): Edit[] => {
    // An export would be compiled to a getter, which a later cell could not declare again.
    if (ts.isExportDeclaration(node) && node !== file.statements.at(-1)) {
      const text = node.moduleSpecifier ? `import ${node.moduleSpecifier.getText()};` : "";
      return [{ start: node.getStart(), end: node.end, text }];
    }
    if (ts.isIdentifier(node)) {
      const declaration = declarationOf(node);
      return declaration && !staysLocal(node, declaration) ? editName(node) : [];
    }
    if (ts.isVariableDeclarationList(node)) {
      return namesIn(node).length > 0 ? editVariables(node, namesIn) : [];
    }
    if (ts.isImportDeclaration(node)) {
      return namesIn(node).map((name) => after(node, ` ${IMPORTED}("${name}", () => ${name});`));
    }
    return ts.isClassDeclaration(node) ? [after(node, copy(namesIn(node)))] : [];
  };

  const names = [...shared.keys()].map((symbol) => symbol?.name ?? "");
  const functions = file.statements.filter(ts.isFunctionDeclaration).flatMap(namesIn);
  const clearings = file.statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => (isVar(declarationList) ? namesIn(declarationList) : []))
    .map((name) => ` exports.${name} = void 0;`);
  return { names, hoisted: clearings.join("") + copy(functions), edit };
}

function copy(names: readonly string[]): string {
  return names.map((name) => ` exports.${name} = ${name}; ${declared([name])};`).join("");
}

/** tslab gives later cells no type for a `var` in a block or a loop. */
function isNestedVariable(declaration: ts.Declaration): boolean {
  const list = ts.findAncestor(declaration, ts.isVariableDeclarationList);
  return list !== undefined && !isAtTopLevel(list);
}

const declared = (names: readonly string[]): string => `${DECLARED}(${JSON.stringify(names)})`;

const isAtTopLevel = ({ parent }: ts.VariableDeclarationList): boolean =>
  ts.isVariableStatement(parent) && ts.isSourceFile(parent.parent);

const isVar = ({ flags }: ts.VariableDeclarationList): boolean =>
  !(flags & ts.NodeFlags.BlockScoped);

function staysLocal(name: ts.Identifier, declaration: ts.Declaration): boolean {
  if (ts.findAncestor(name, (node) => ts.isImportDeclaration(node) || ts.isExportDeclaration(node)))
    return true;
  // Within itself each keeps its name, which a class's static members need before it is complete.
  const hasBody = ts.isClassDeclaration(declaration) || ts.isFunctionDeclaration(declaration);
  return hasBody && declaration.pos <= name.pos && name.end <= declaration.end;
}

function editName(name: ts.Identifier): Edit[] {
  const { parent, text } = name;
  const isCalled =
    (ts.isCallExpression(parent) && parent.expression === name) ||
    ts.isTaggedTemplateExpression(parent);
  // As a member, the function would get the notebook's variables for its `this`.
  if (isCalled) return surround(name, "(0, exports.", ")");
  const isShorthand =
    ts.isBindingElement(parent) &&
    parent.name === name &&
    ts.isObjectBindingPattern(parent.parent) &&
    !parent.propertyName &&
    !parent.dotDotDotToken;
  return [before(name, isShorthand ? `${text}: exports.` : "exports.")];
}

/** `let a = 1, b` becomes `(a = 1, b = void 0)`, with a report after each. */
function editVariables(
  list: ts.VariableDeclarationList,
  namesIn: (node: ts.Node) => string[],
): Edit[] {
  const keyword = { start: list.getStart(), end: list.declarations[0].getStart() };
  if (ts.isForInStatement(list.parent) || ts.isForOfStatement(list.parent)) {
    return [{ ...keyword, text: "" }];
  }
  const edits = list.declarations.flatMap((declaration): Edit[] => {
    const { name, initializer } = declaration;
    const own: Edit[] = [];
    if (initializer && ts.isIdentifier(name) && isAnonymous(initializer)) {
      // A function takes its name from a variable or from a key, but not from `exports.x =`.
      own.push(...surround(initializer, `{ ${name.text}: `, ` }.${name.text}`));
    }
    if (!isAtTopLevel(list)) return own;
    const cleared = initializer || isVar(list) ? "" : " = void 0";
    return [...own, after(declaration, `${cleared}, ${declared(namesIn(declaration))}`)];
  });
  return [{ ...keyword, text: "(" }, ...edits, after(list, ")")];
}

function isAnonymous(node: ts.Node): boolean {
  if (ts.isParenthesizedExpression(node)) return isAnonymous(node.expression);
  return ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isClassExpression(node);
}

/** The names that a statement, or a part of one, declares. */
function boundNames(node: ts.Node | undefined): ts.Identifier[] {
  if (!node) return [];
  if (ts.isIdentifier(node)) return [node];
  if (ts.isImportDeclaration(node)) {
    return [node.importClause?.name, node.importClause?.namedBindings].flatMap(boundNames);
  }
  const { declarations, elements, name } = node as {
    declarations?: readonly ts.Node[];
    elements?: readonly ts.Node[];
    name?: ts.Node;
  };
  return (declarations ?? elements ?? [name]).flatMap(boundNames);
}

interface Checker extends ts.TypeChecker {
  resolveName(name: string, at: ts.Node, meaning: number, local: boolean): ts.Symbol | undefined;
}

/** Enough to tell which declaration a name refers to. */
function checkerOf(file: ts.SourceFile): Checker {
  const options = { allowJs: true, noLib: true, noResolve: true, types: [] };
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => file };
  return ts.createProgram([file.fileName], options, host).getTypeChecker() as Checker;
}
