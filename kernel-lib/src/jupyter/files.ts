import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { FleetlensError } from "../core/error";

export function writeFile(file: string, content: string | Uint8Array): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Runs `write`. If the file system refuses, the user gets its reason and `remedy`. */
export function explainRefusal<T>(remedy: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new FleetlensError(`Cannot write (${error.message}). ${remedy}`);
  }
}

export const MOVE_THE_CACHE = "Set FLEETLENS_CACHE_DIR to a folder that you can write to.";
