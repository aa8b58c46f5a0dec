import * as ts from "@tslab/typescript-for-tslab";

/** Puts `text` in place of what lies from `start` to `end`, which is nothing by default. */
export interface Edit {
  readonly start: number;
  readonly end?: number;
  readonly text: string;
  /** It follows a node, and so also what the node's children put at the same place. */
  readonly follows?: boolean;
}

export function before(node: ts.Node, text: string): Edit {
  return { start: node.getStart(), text };
}

export function after(node: ts.Node, text: string): Edit {
  return { start: node.end, text, follows: true };
}

export function parse(code: string, name: string): ts.SourceFile {
  // As a module, so that `await (x)` at the top level is not read as a call.
  return ts.createSourceFile(name, `${code}\nexport {};`, ts.ScriptTarget.ES2022, true);
}

/** The edits that `choose` makes to the nodes, in the order of the text and properly nested. */
export function collectEdits(file: ts.SourceFile, choose: (node: ts.Node) => Edit[]): Edit[] {
  const edits: Edit[] = [];
  const visit = (node: ts.Node): void => {
    const own = choose(node);
    edits.push(...own.filter(({ follows }) => !follows));
    node.forEachChild(visit);
    edits.push(...own.filter(({ follows }) => follows));
  };
  visit(file);
  return edits.sort((a, b) => a.start - b.start);
}

export function surround(node: ts.Node, opening: string, closing: string): Edit[] {
  return [before(node, opening), after(node, closing)];
}

export function applyEdits(code: string, edits: readonly Edit[]): string {
  let result = "";
  let copied = 0;
  for (const { start, text, end = start } of edits) {
    result += code.slice(copied, start) + text;
    copied = end;
  }
  return result + code.slice(copied);
}

/** Where a position in the edited text was before the edits. */
export function positionBefore(edits: readonly Edit[], edited: number): number {
  let position = edited;
  for (const { start, text, end = start } of edits) {
    if (position < start) break;
    if (position < start + text.length) return start;
    position += end - start - text.length;
  }
  return position;
}
