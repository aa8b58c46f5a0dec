import "./compiler-code";
import { messageOf } from "../core/error";
import { hideSchemaTypes, lendPackagesToCompiler, limitWatchers } from "./compiler-files";
import { deferDocumentation } from "./documentation";
import { reportStrayError } from "./failure";
import { provideKernelHost } from "./host";
import { startWatchdog } from "./interrupts";
import { Kernel } from "./kernel";
import { log } from "./log";
import type { Outputs } from "./outputs";
import { lendPackagesToRequire } from "./packages";
import { prepareViews } from "./prepare-views";
import { Runner } from "./runner";
import { captureStandardStreams } from "./streams";
import { connectTslabDisplay } from "./tslab-display";

async function main(connectionFile: string | undefined): Promise<void> {
  if (!connectionFile) throw new Error("Give the path of Jupyter's connection file.");
  let runner: Runner | undefined = undefined;
  await startWatchdog(() => runner?.interrupt());
  prepareViews();

  // With the default of 10, an error deep in a library would not lead back to its cell.
  Error.stackTraceLimit = 30;
  lendPackagesToRequire();
  lendPackagesToCompiler();
  hideSchemaTypes();
  limitWatchers();
  deferDocumentation();
  runner = new Runner();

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

main(process.argv.at(2)).catch((error: unknown) => {
  log(`Could not start. ${messageOf(error)}`);
  process.exit(2);
});
