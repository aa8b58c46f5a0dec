import { existsSync } from "node:fs";
import path from "node:path";

export const projectRoot = path.resolve(__dirname, "../..");

const sharedRoot = path.resolve(projectRoot, "../shared");

/** The reference data lives beside the project. Tests that need it are skipped without it. */
export const hasShared = existsSync(sharedRoot);

export const shared = (...parts: string[]) => path.join(sharedRoot, ...parts);

export const dahu = {
  measurements: shared("data/grid5000/stats_monitoring.csv"),
  changelog: shared("data/grid5000/exp_changelog.csv"),
  outliers: shared("data/grid5000/exp_outlierlog.csv"),
};
