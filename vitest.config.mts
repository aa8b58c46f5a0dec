import { defineConfig } from "vitest/config";

// A zone far from UTC shows any code that leans on the machine's own.
process.env.TZ = "Pacific/Chatham";

export default defineConfig({
  test: {
    // Only --update writes a snapshot, so a missing one fails everywhere.
    update: "none",
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/e2e/**"],
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          testTimeout: 240_000,
          hookTimeout: 240_000,
          expect: { poll: { timeout: 30_000 } },
          sequence: { groupOrder: 1 },
          fileParallelism: false,
          maxConcurrency: 2,
        },
      },
    ],
  },
});
