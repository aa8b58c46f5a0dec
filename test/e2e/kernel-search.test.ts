import { expect, onTestFinished, test } from "vitest";
import { startKernel } from "../support/kernel";

test.skipIf(process.platform === "win32")("an interrupt ends a mapping search", async () => {
  const kernel = await startKernel();
  onTestFinished(() => kernel.stop());
  await kernel.evaluate(`
    import { optimiseMapping, pattern, torus, type Mapping } from "fleetlens";
    const searches: Promise<Mapping>[] = [];`);
  const id = kernel.send("execute_request", {
    code: `
      searches.push(optimiseMapping(torus([4, 4, 4]), pattern("random", { ranks: 64 }), { effort: 1e6 }));
      await searches[0];`,
  });
  // The first line shows before the call returns, when an interrupt would leave nothing to await.
  await kernel.until(({ type }) => type === "update_display_data");
  kernel.child.kill("SIGINT");
  expect((await kernel.finished(id)).reply).toMatchObject({ ename: "Interrupted" });
  expect(await kernel.evaluate("(await searches[0]).nodeOf.length")).toBe("64");
});
