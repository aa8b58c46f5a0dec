import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished } from "vitest";

export const projectRoot = path.resolve(__dirname, "../..");

/** The path of a file that release 7b41c32 read or wrote. */
export const released = (name: string) => path.join(__dirname, "fixtures/7b41c32", name);
export const releasedText = (name: string) => readFileSync(released(name), "utf8");
export const releasedJson = (name: string) => JSON.parse(releasedText(name));

/** A folder that lasts as long as the test: an empty one, or a copy of a released one. */
export function temporaryFolder(copyOf?: string) {
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-release-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (copyOf) cpSync(released(copyOf), folder, { recursive: true });
  return folder;
}

/** As JSON holds it, with typed arrays as lists. */
export function asJson(value: unknown) {
  const listed = (_, part) => (ArrayBuffer.isView(part) ? Array.from(part as Float64Array) : part);
  return JSON.parse(JSON.stringify(value, listed));
}

/** For `toMatchObject`: fields may be added, and a sum may be rounded in another order. */
export function withinRounding(value) {
  if (typeof value === "number") return expect.closeTo(value, 8);
  if (Array.isArray(value)) return value.map(withinRounding);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, withinRounding(part)]),
  );
}
