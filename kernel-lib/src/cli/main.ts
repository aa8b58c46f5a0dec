#!/usr/bin/env node
import { isClosedPipe, reportFailure } from "./failure";

async function main(): Promise<void> {
  const { createProgram } = await import("./program.js");
  await createProgram().parseAsync();
}

process.on("uncaughtException", (error) => {
  reportFailure(error);
  if (!isClosedPipe(error)) process.exit();
});
main().catch(reportFailure);
