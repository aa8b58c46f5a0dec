import * as ts from "@tslab/typescript-for-tslab";

export type Scalar = "string" | "number" | "boolean";
export type ValueType = Scalar | `${Scalar}[]`;

/** A variable at the top level of a cell. */
export interface Declaration {
  readonly name: string;
  /** Undefined for what text cannot stand for, such as an object or a function. */
  readonly type: ValueType | undefined;
  /** Where its value stands in the source. With no value, both are where the declaration ends. */
  readonly start: number;
  readonly end: number;
}

/** Read with the cells' own compiler, so that comments and strings cannot mislead. */
export function declarationsIn(source: string): Declaration[] {
  const file = ts.createSourceFile("cell.ts", source, ts.ScriptTarget.Latest);
  return file.statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .flatMap(({ name, type, initializer, end }) => {
      if (!ts.isIdentifier(name)) return [];
      const found = (type && typeOf(type)) ?? (initializer && typeOf(initializer));
      return { name: name.text, type: found, start: initializer?.getStart(file) ?? end, end };
    });
}

/** Statements such as `size = 3`, which give a variable of an earlier cell its value. */
export function assignmentsIn(source: string): Declaration[] {
  const file = ts.createSourceFile("cell.ts", source, ts.ScriptTarget.Latest);
  return file.statements.filter(ts.isExpressionStatement).flatMap(({ expression }) => {
    if (!ts.isBinaryExpression(expression)) return [];
    const { left, operatorToken, right } = expression;
    if (!ts.isIdentifier(left) || operatorToken.kind !== ts.SyntaxKind.EqualsToken) return [];
    return { name: left.text, type: typeOf(right), start: right.getStart(file), end: right.end };
  });
}

const SCALARS = new Map<ts.SyntaxKind, Scalar>([
  [ts.SyntaxKind.StringKeyword, "string"],
  [ts.SyntaxKind.StringLiteral, "string"],
  [ts.SyntaxKind.NoSubstitutionTemplateLiteral, "string"],
  [ts.SyntaxKind.TemplateExpression, "string"],
  [ts.SyntaxKind.NumberKeyword, "number"],
  [ts.SyntaxKind.NumericLiteral, "number"],
  [ts.SyntaxKind.BooleanKeyword, "boolean"],
  [ts.SyntaxKind.TrueKeyword, "boolean"],
  [ts.SyntaxKind.FalseKeyword, "boolean"],
]);

/** Of an annotation or of a value. */
function typeOf(node: ts.Node): ValueType | undefined {
  if (ts.isLiteralTypeNode(node)) return typeOf(node.literal);
  if (ts.isPrefixUnaryExpression(node)) return typeOf(node.operand);
  if (ts.isAsExpression(node)) return typeOf(node.type) ?? typeOf(node.expression);
  if (ts.isTypeOperatorNode(node) || ts.isParenthesizedTypeNode(node)) return typeOf(node.type);
  if (ts.isUnionTypeNode(node)) return commonType(node.types);
  if (ts.isArrayTypeNode(node)) return listOf([node.elementType]);
  if (ts.isArrayLiteralExpression(node)) return listOf(node.elements);
  if (ts.isTypeReferenceNode(node) && ts.isIdentifier(node.typeName)) {
    const isList = ["Array", "ReadonlyArray"].includes(node.typeName.text);
    return isList ? listOf(node.typeArguments ?? []) : undefined;
  }
  return SCALARS.get(node.kind);
}

/** Passes over members such as `undefined`. */
function commonType(nodes: readonly ts.Node[]): ValueType | undefined {
  const types = new Set(nodes.flatMap((node) => typeOf(node) ?? []));
  return types.size === 1 ? [...types][0] : undefined;
}

function listOf(items: readonly ts.Node[]): ValueType | undefined {
  const type = commonType(items);
  return type === "string" || type === "number" || type === "boolean" ? `${type}[]` : undefined;
}
