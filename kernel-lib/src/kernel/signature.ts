import * as ts from "@tslab/typescript-for-tslab";
import { printQuickInfo } from "tslab/dist/inspect";
import { CELL_PREFIX } from "./converter";

/** What the compiler's language service calls, and which its types leave out. */
const { SignatureHelp, getTouchingPropertyName } = ts as unknown as {
  SignatureHelp: {
    getSignatureHelpItems(
      program: ts.Program,
      file: ts.SourceFile,
      position: number,
      reason: undefined,
      token: object,
    ): ts.SignatureHelpItems | undefined;
  };
  getTouchingPropertyName: (file: ts.SourceFile, position: number) => ts.Node;
};

const NEVER_CANCELLED = {
  isCancellationRequested: () => false,
  throwIfCancellationRequested: () => undefined,
};

/** The signatures and documentation of the call whose brackets are around `position` in a cell. */
export function describeCall(program: ts.Program, position: number): string | undefined {
  const file = program.getSourceFiles().find(({ fileName }) => fileName.endsWith("/__tslab__.ts"));
  const at = position + CELL_PREFIX.length;
  if (!file || namesCallee(getTouchingPropertyName(file, at))) return undefined;
  const help = SignatureHelp.getSignatureHelpItems(program, file, at, undefined, NEVER_CANCELLED);
  if (!help) return undefined;

  // Of several overloads, the one that fits the arguments so far comes first.
  const fitting = help.items[help.selectedItemIndex];
  const items = [fitting, ...help.items.filter((item) => item !== fitting)];
  const { documentation, tags } = items.find((item) => item.documentation.length > 0) ?? fitting;
  const displayParts = [{ kind: "text", text: items.map(signatureText).join("\n") }];
  return printQuickInfo({ displayParts, documentation, tags } as ts.QuickInfo);
}

/** On `detect` in `show(detect(history))`, the question is about `detect`. */
function namesCallee(node: ts.Node): boolean {
  if (!ts.isIdentifier(node)) return false;
  const isMember = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
  const callee = isMember ? node.parent : node;
  return ts.isCallOrNewExpression(callee.parent) && callee.parent.expression === callee;
}

function signatureText(item: ts.SignatureHelpItem): string {
  const text = ts.displayPartsToString;
  const parameters = item.parameters.map(({ displayParts }) => text(displayParts));
  return text(item.prefixDisplayParts) + parameters.join(", ") + text(item.suffixDisplayParts);
}
