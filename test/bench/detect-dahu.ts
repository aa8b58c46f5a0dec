import { detect } from "../../kernel-lib/src/fleet/detect/detect";
import { readHistory } from "../../kernel-lib/src/io/fleet/read-history";
import { dahu, hasShared } from "../support/shared";
import { medianTime, type Benchmark } from "./harness";

export const detectDahu: Benchmark = {
  name: "detect-dahu",
  skip: hasShared ? undefined : "the Grid'5000 data is not beside the project.",
  async run() {
    const { measurements, ...logs } = dahu;
    const history = await readHistory(measurements, logs);
    const scoreBothWindows = () =>
      [1, 5].map((window) => detect(history, { metric: "mean_temperature", window }));
    const value = await medianTime(scoreBothWindows, { warmUps: 20, runs: 31 });
    return [{ name: "Score dahu, windows 1 and 5", value, target: 15, unit: "ms" }];
  },
};
