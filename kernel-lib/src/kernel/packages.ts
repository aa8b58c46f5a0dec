import { existsSync } from "node:fs";
import Module from "node:module";
import { dirname, join, resolve } from "node:path";

const FLEETLENS_ROOT = resolve(__dirname, "../../..");
const folders = new Map<string, string | undefined>();

/** The folder of fleetlens, or of a package installed with it. */
export function packageFolder(name: string): string | undefined {
  if (name === "fleetlens") return FLEETLENS_ROOT;
  if (!folders.has(name)) {
    // tslab brings a version of Node's types that its TypeScript can read.
    const owner = name === "@types/node" ? dirname(require.resolve("tslab")) : FLEETLENS_ROOT;
    const candidates = Module.createRequire(join(owner, "index.js")).resolve.paths(name) ?? [];
    const found = candidates
      .map((folder) => join(folder, name))
      .find((folder) => existsSync(join(folder, "package.json")));
    folders.set(name, found);
  }
  return folders.get(name);
}

interface ModuleInternals {
  _resolveFilename: (request: string, ...rest: unknown[]) => string;
}

/** Lets `require` fall back on fleetlens and its packages where a notebook has none of its own. */
export function lendPackagesToRequire(): void {
  const loader = Module as unknown as ModuleInternals;
  const resolveFilename = loader._resolveFilename.bind(Module);
  loader._resolveFilename = (request, ...rest) => {
    try {
      return resolveFilename(request, ...rest);
    } catch (error) {
      if (request.startsWith(".")) throw error;
      try {
        return resolveFilename(
          request.replace(/^fleetlens(?=\/|$)/, () => FLEETLENS_ROOT),
          module,
        );
      } catch {
        throw error;
      }
    }
  };
}
