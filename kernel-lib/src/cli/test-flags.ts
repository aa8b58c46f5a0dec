import { Option, type Command } from "commander";
import { DEFAULTS, type TestSettings } from "../fleet/detect/settings";
import { parseNumber } from "./flag-values";

export type TestFlags = Partial<TestSettings>;

/** Adds the flags of the test, but for `--window`, whose default depends on the command. */
export function addTestFlags(command: Command): Command {
  return command
    .option("--confidence <x>", "the share that the region holds", parseNumber, DEFAULTS.confidence)
    .option("--min-history <n>", "the smallest reference", parseNumber, DEFAULTS.minHistory)
    .option(
      "--keep <k>",
      "measurements held to the level before a change",
      parseNumber,
      DEFAULTS.keep,
    )
    .option("--sd-floor <x>", "the least deviation, over the mean", parseNumber, DEFAULTS.sdFloor)
    .option(
      "--suggested-logs",
      "add the incidents found to the logs; looks back over all the history",
    )
    .addOption(
      new Option("--distribution <name>", "of the tested value")
        .choices(["f", "normal"])
        .default(DEFAULTS.distribution),
    );
}

export function testOptionsFrom(flags: TestFlags): TestFlags {
  const { window, confidence, minHistory, keep, distribution, sdFloor } = flags;
  return { window, confidence, minHistory, keep, distribution, sdFloor };
}
