import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { pack, unpack } from "../../kernel-lib/src/views/shared/pack";
import { packageRoot, startKernel, type TestKernel } from "../support/kernel";

const built = (file: string) => join(packageRoot, "kernel-lib/dist", file);
const value = Array.from({ length: 3000 }, (_, index) => `é${(index * index) % 997}`);

let kernel: TestKernel;
beforeAll(async () => void (kernel = await startKernel()));
afterAll(() => kernel.stop());

async function inKernel(name: string, argument: unknown) {
  const module = JSON.stringify(built("views/shared/pack.js"));
  return kernel.run(
    `console.log(JSON.stringify(require(${module}).${name}(${JSON.stringify(argument)})))`,
  );
}

test("the kernel and a page each read what the other packed", async () => {
  expect(unpack(JSON.parse((await inKernel("pack", value)).text))).toEqual(value);
  expect(JSON.parse((await inKernel("unpack", pack(value))).text)).toEqual(value);
});

test.each([0, 10])("the kernel unpacks no more than a stated size of %i", async (bytes) => {
  const { reply } = await inKernel("unpack", { ...pack(value), bytes });
  expect(reply.evalue).toContain("its data cannot be unpacked");
});
