import "./compiler-code";
import { setFlagsFromString } from "node:v8";
import { provideDeflater } from "../core/deflate";
import { hideSchemaTypes, lendPackagesToCompiler, limitWatchers } from "./compiler-files";
import { deferTypes } from "./deferred-types";
import { reportStrayError } from "./failure";
import { provideKernelHost } from "./host";
import { Kernel } from "./kernel";
import type { Outputs } from "./outputs";
import { lendPackagesToRequire } from "./packages";
import { Runner } from "./runner";
import { captureStandardStreams } from "./streams";
import { connectTslabDisplay } from "./tslab-display";
import { zlibDeflater } from "./zlib-deflater";

const [FIRST_INLINING_BYTES, USUAL_INLINING_BYTES] = [200, 920];
const START_MS = 2000;

/** Sets up the process and its compiler for cells. */
export function createRunner(): Runner {
  // With the default of 10, an error deep in a library would not lead back to its cell.
  Error.stackTraceLimit = 30;
  lendPackagesToRequire();
  lendPackagesToCompiler();
  hideSchemaTypes();
  limitWatchers();
  deferTypes();
  provideDeflater(zlibDeflater);
  return new Runner();
}

export async function serve(connectionFile: string, runner: Runner): Promise<void> {
  const kernel = new Kernel(connectionFile, runner);
  provideKernelHost(kernel.host);
  await kernel.listen();
  sendOutputTo(kernel.outputs);
  optimiseQuicklyAtFirst();
  // Jupyter connects meanwhile.
  runner.compiler();
}

/** With less to inline, V8 has optimised code ready while the compiler's first run still lasts. */
function optimiseQuicklyAtFirst(): void {
  const inline = (bytes: number): void =>
    setFlagsFromString(`--max-inlined-bytecode-size-cumulative=${bytes}`);
  inline(FIRST_INLINING_BYTES);
  setTimeout(inline, START_MS, USUAL_INLINING_BYTES).unref();
}

function sendOutputTo(outputs: Outputs): void {
  captureStandardStreams(outputs.streams);
  connectTslabDisplay(outputs);
  process.on("unhandledRejection", reportStrayError);
  process.on("uncaughtException", (error: unknown) => {
    // The watchdog raises this one itself, on its way to stopping a cell.
    if (error !== Symbol.for("fleetlens.interrupt")) reportStrayError(error);
  });
}
