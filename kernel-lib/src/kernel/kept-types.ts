import * as ts from "@tslab/typescript-for-tslab";

type Entry = readonly [name: string, text: string];

/**
 * The notebook's declarations after a cell that stopped early: those of `after`, which a whole
 * run would have left, but those of `before` for the names that the cell did not reach.
 */
export function keptTypes(before: string, after: string, unreached: ReadonlySet<string>): string {
  return [
    ...entriesOf(after).filter(([name]) => !unreached.has(name)),
    ...entriesOf(before).filter(([name]) => unreached.has(name)),
  ]
    .map(([, text]) => `${text}\n`)
    .join("");
}

/** One statement for each name. */
function entriesOf(declarations: string): Entry[] {
  const file = ts.createSourceFile("cells.d.ts", declarations, ts.ScriptTarget.Latest, true);
  return file.statements.flatMap((statement): Entry[] => {
    if (ts.isImportDeclaration(statement) && statement.importClause) {
      return importsOf(statement.importClause, statement.moduleSpecifier.getText());
    }
    if (!ts.isVariableStatement(statement)) {
      return [[(statement as ts.DeclarationStatement).name?.text ?? "", statement.getFullText()]];
    }
    const list = statement.declarationList.declarations;
    const opening = declarations.slice(statement.pos, list[0].getStart());
    return list.map((one) => [one.name.getText(), `${opening}${one.getText()};`]);
  });
}

function importsOf({ name, namedBindings, isTypeOnly }: ts.ImportClause, from: string): Entry[] {
  const entries: Entry[] = name ? [[name.text, name.text]] : [];
  if (namedBindings && ts.isNamespaceImport(namedBindings)) {
    entries.push([namedBindings.name.text, namedBindings.getText()]);
  } else {
    for (const one of namedBindings?.elements ?? []) {
      entries.push([one.name.text, `{ ${one.getText()} }`]);
    }
  }
  const keyword = isTypeOnly ? "import type" : "import";
  return entries.map(([local, text]) => [local, `${keyword} ${text} from ${from};`]);
}
