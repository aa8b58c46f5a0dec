import { createRequire } from "node:module";
import { messageOf } from "../core/error";
import { shielded, startWatchdog } from "./interrupts";
import { log } from "./log";
import type * as SetUp from "./set-up";

async function main(connectionFile: string | undefined): Promise<void> {
  if (!connectionFile) throw new Error("Give the path of Jupyter's connection file.");
  const onGuard = startWatchdog(() => runner.interrupt());
  // The compiler loads while the watchdog's thread starts. Cut short, it would never listen.
  const { createRunner, serve } = shielded(
    () => createRequire(__filename)("./set-up") as typeof SetUp,
  );
  const runner = shielded(createRunner);
  await onGuard;
  await serve(connectionFile, runner);
}

main(process.argv.at(2)).catch((error: unknown) => {
  log(`Could not start. ${messageOf(error)}`);
  process.exit(2);
});
