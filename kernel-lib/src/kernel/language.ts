import { version, type QuickInfo } from "@tslab/typescript-for-tslab";
import type { Executor } from "tslab/dist/executor";
import { printQuickInfo } from "tslab/dist/inspect";
import { JupyterHandlerImpl } from "tslab/dist/jupyter";
import type { Runner } from "./runner";
import { PROTOCOL_VERSION } from "./wire";

interface Cursor {
  readonly code: string;
  readonly cursor_pos: number;
}

export function kernelInfo(executor: Executor): object {
  const info = new JupyterHandlerImpl(executor, false).handleKernel();
  return {
    ...info,
    status: "ok",
    protocol_version: PROTOCOL_VERSION,
    banner: `fleetlens: TypeScript ${version} on Node ${process.versions.node}`,
    help_links: [],
    // tslab's mode is named "javascript", which JupyterLab takes at its word.
    language_info: { ...info.language_info, version, codemirror_mode: "typescript" },
  };
}

/** The requests about the language, by message type, answered by tslab's handler. */
export function languageAnswers(runner: Runner): Record<string, (content: object) => object> {
  const { executor } = runner;
  const handler = new JupyterHandlerImpl(executor, false);
  return {
    kernel_info_request: () => kernelInfo(executor),
    is_complete_request: (content) => handler.handleIsComplete(content as Cursor),
    inspect_request: (content) => {
      const { code, cursor_pos } = inCodeUnits(content as Cursor);
      const name = executor.inspect(code, cursor_pos) as QuickInfo | undefined;
      const parts = [runner.describeCall(code, cursor_pos), name && printQuickInfo(name)];
      const text = parts.filter(Boolean).join("\n\n");
      const data = text ? { "text/plain": text } : {};
      return { status: "ok", found: text !== "", data, metadata: {} };
    },
    complete_request: (content) => {
      const cursor = inCodeUnits(content as Cursor);
      const reply = handler.handleComplete(cursor);
      const inCodePoints = (end: number): number => Array.from(cursor.code.slice(0, end)).length;
      return {
        ...reply,
        cursor_start: inCodePoints(reply.cursor_start),
        cursor_end: inCodePoints(reply.cursor_end),
      };
    },
  };
}

/** Jupyter counts an emoji as one character, and the compiler as two. */
function inCodeUnits({ code, cursor_pos }: Cursor): Cursor {
  return { code, cursor_pos: Array.from(code).slice(0, cursor_pos).join("").length };
}
