import { readFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FleetlensError, readStream } from "../../kernel-lib/src";
import { StreamFileReader } from "../../kernel-lib/src/views/network/stream-file";

// Written by the first release, and never regenerated.
const FORMAT_1 = path.join(__dirname, "fixtures/format-1.flstream");
const whole = readFileSync(FORMAT_1);

function read(bytes: Uint8Array, step = bytes.length) {
  const reader = new StreamFileReader("run.flstream");
  for (let at = 0; at < bytes.length; at += step) reader.push(bytes.subarray(at, at + step));
  return reader.finish();
}

test("a file of format 1 is read", async () => {
  const { topology, frames, title, warnings } = await readStream(FORMAT_1);
  expect([title, topology.grid, warnings]).toEqual([
    "Format 1",
    { sizes: [3, 3], wraps: true },
    [],
  ]);
  expect(frames.map(({ time }) => time)).toEqual([1.7e12, 1.7e12 + 1000, 1.7e12 + 2000]);
  expect(frames[1]).toMatchObject({ label: "step 1", synthetic: true });
  const [packets, heat] = frames[1].counters;
  expect([packets.name, packets.unit, packets.links?.values[35]]).toEqual([
    "packets",
    "packets/s",
    36,
  ]);
  expect([...heat.nodes.values]).toEqual([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5]);
  expect(frames[2].counters[1].nodes.gaps?.[4]).toBe(1);
  expect(frames[2].notes?.join()).toContain("refused");
});

test("keepFrames keeps the last, and says so", async () => {
  const { frames, warnings } = await readStream(FORMAT_1, { keepFrames: 1 });
  expect(frames.map(({ label }) => label)).toEqual(["step 2"]);
  expect(warnings.join()).toContain("has 3 frames");
});

test("a file cut anywhere gives its whole frames, and warns unless the cut is between two", () => {
  const { frames } = read(whole);
  const clean: number[] = [];
  for (let length = 1; length <= whole.length; length++) {
    let saved;
    try {
      saved = read(whole.subarray(0, length), 97);
    } catch (error) {
      expect([clean, String(error)]).toEqual([
        [],
        expect.stringContaining("ends before its topology"),
      ]);
      continue;
    }
    if (saved.warnings.length === 0) clean.push(saved.frames.length);
    expect(saved.frames).toEqual(frames.slice(0, clean.at(-1)));
  }
  expect(clean).toEqual([0, 1, 2, 3]);
});

test("zeros after the last frame, as a power cut leaves, lose nothing", () => {
  const { frames, warnings } = read(Buffer.concat([whole, Buffer.alloc(4096)]));
  expect([frames.length, warnings.length]).toEqual([3, 1]);
});

test("another version, and another kind of file, are named as such", () => {
  expect(() => read(Buffer.from("fleetlens stream 2\n..."))).toThrow(/run\.flstream: .*newer/);
  expect(() => read(Buffer.from("node,time,value\na,1,2\n"))).toThrow("not a saved stream");
});

test("a changed byte gives an error of ours, or else every frame", () => {
  const change = fc.property(
    fc.nat(whole.length - 1),
    fc.integer({ min: 1, max: 255 }),
    (at, mask) => {
      const bytes = Uint8Array.from(whole);
      bytes[at] ^= mask;
      let count;
      try {
        count = read(bytes).frames.length;
      } catch (error) {
        return error instanceof FleetlensError;
      }
      return count === 3;
    },
  );
  fc.assert(change, { seed: 1, numRuns: 500 });
});
