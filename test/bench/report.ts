import { DEMO_FILES } from "../../kernel-lib/src/fleet/demo/demo-files";
import { fleetlensProcess } from "../support/cli-process";
import { dahu, hasShared } from "../support/shared";
import { medianTime, withFiles, type Benchmark } from "./harness";

export const report: Benchmark = {
  name: "report",
  run: () =>
    withFiles({}, async (pathOf) => {
      const run = async (...args: string[]) => {
        const { status, stderr } = await fleetlensProcess(args, { cwd: pathOf() });
        if (status !== 0) throw new Error(stderr);
      };
      const time = async (name: string, files: typeof dahu, target: number) => {
        const logs = ["--changelog", files.changelog, "--outliers", files.outliers];
        const write = () => run("report", files.measurements, ...logs, "--out", "report");
        return { name, value: (await medianTime(write, { runs: 3 })) / 1000, target, unit: "s" };
      };
      await run("demo", "--out", ".");
      return [
        ...(hasShared ? [await time("Report on dahu, every metric", dahu, 5)] : []),
        await time("Report on the whole demo fleet", DEMO_FILES, 20),
      ];
    }),
};
