import "./compiler-code";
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
  // Jupyter connects meanwhile.
  runner.compiler();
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
