#!/usr/bin/env node
import { isClosedPipe, reportFailure } from "./failure";

async function main(): Promise<void> {
  const { runProgram } = await import("./program.js");
  await runProgram(process.argv.slice(2));
}

// There is nowhere to say that standard error is full, and the result may still be whole.
process.stderr.on("error", () => undefined);
// Node ignores the signal of `ulimit -f`, but the exit hooks of libraries would end us by it.
process.on("SIGXFSZ", () => undefined);
process.on("uncaughtException", (error) => {
  reportFailure(error);
  if (!isClosedPipe(error)) process.exit();
});
main().catch(reportFailure);
