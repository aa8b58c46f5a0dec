// The types of JavaScript, Node and fleetlens take most of the kernel's start to parse. The compiler
// is shown two parts of them only once a cell needs those, and is then told that the files changed.
import { FileWatcherEventKind, sys } from "@tslab/typescript-for-tslab";
import type { Converter } from "tslab/dist/converter";
import { fileInPackage } from "./compiler-files";

interface Deferred {
  readonly isIn: (path: string) => boolean;
  readonly without: (text: string) => string;
  /** How to have each of the files read again. Undefined once that is done. */
  rereads: Map<string, () => void> | undefined;
}

const comments: Deferred = {
  isIn: (path) =>
    /\/(?:@types\/node|undici-types|typescript-for-tslab|kernel-lib\/dist)\/.*\.d\.ts$/.test(path),
  without: (text) => text.replace(/^[ \t]*\/\*\*[^]*?\*\//gm, ""),
  rereads: new Map(),
};

/** The modules that neither a global nor fleetlens refers to. */
const MODULES = [
  ...["assert", "assert/strict", "child_process", "cluster", "constants", "dgram", "domain"],
  ...["diagnostics_channel", "http2", "https", "inspector.generated", "os", "path", "repl"],
  ...["test", "v8", "zlib"],
];

const modules: Deferred = {
  // A notebook's own version of Node's types may be linked otherwise, and is read whole.
  isIn: (path) =>
    path.includes("/@types/node/") &&
    MODULES.includes(fileInPackage("@types/node", path).replace(/\.d\.ts$/, "")),
  without: () => "",
  rereads: new Map(),
};

/** An import of anything but fleetlens. A false match costs only time. */
const NEEDS_MODULES = /(?<!\.)\b(?:from|import|require)\b(?!\s*(?:[{*]|["']fleetlens["']))/;

export function deferTypes(): void {
  const real = { ...sys };
  const deferredIn = (path: string): Deferred[] =>
    [modules, comments].filter(({ isIn, rereads }) => rereads && isIn(path));
  sys.readFile = (path, encoding) => {
    const text = real.readFile(path, encoding);
    return text && deferredIn(path).reduce((rest, { without }) => without(rest), text);
  };
  sys.watchFile = (path, changed, ...rest) => {
    for (const { rereads } of deferredIn(path)) {
      rereads?.set(path, () => changed(path, FileWatcherEventKind.Changed));
    }
    return real.watchFile?.(path, changed, ...rest) ?? { close: () => undefined };
  };
}

/** The same converter, which first reveals what each request needs. */
export function withDeferredTypes(converter: Converter): Converter {
  return {
    ...converter,
    convert(declarations, cell) {
      if (NEEDS_MODULES.test(cell)) reveal(modules);
      return converter.convert(declarations, cell);
    },
    complete(...cursor) {
      reveal(modules);
      return converter.complete(...cursor);
    },
    inspect(...cursor) {
      [modules, comments].forEach(reveal);
      return converter.inspect(...cursor);
    },
    addModule(...module) {
      reveal(modules);
      return converter.addModule(...module);
    },
  };
}

function reveal(part: Deferred): void {
  const rereads = part.rereads?.values() ?? [];
  part.rereads = undefined;
  for (const reread of rereads) reread();
}
