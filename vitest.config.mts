import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// A zone far from UTC shows any code that leans on the machine's own.
process.env.TZ = "Pacific/Chatham";

// A worker loads the library once, and runs one file after another.
const sharedWorkers = { isolate: false, setupFiles: ["test/support/between-files.ts"] };

export default defineConfig({
  test: {
    // One more than the cores, since many tests spend time waiting for another process.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    // Only --update writes a snapshot, so a missing one fails everywhere.
    update: "none",
    tags: [{ name: "long", description: "A sweep that takes seconds. test:unit leaves it out." }],
    projects: [
      {
        test: {
          ...sharedWorkers,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/e2e/**"],
          testTimeout: 120_000,
          expect: { poll: { timeout: 20_000 } },
        },
      },
      {
        test: {
          ...sharedWorkers,
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          globalSetup: ["test/support/shared-services.ts"],
          testTimeout: 300_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 60_000 } },
          maxConcurrency: 2,
        },
      },
    ],
  },
});
