// Test files share a process, so none may leave the next one a changed world.
import { afterAll, vi } from "vitest";

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  Reflect.deleteProperty(globalThis, Symbol.for("fleetlens.kernel-host"));
});
