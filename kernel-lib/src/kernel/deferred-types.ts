// The types of JavaScript and Node take most of the kernel's start to parse. The compiler is
// shown two parts of them only once a cell needs those, and is then told that the files changed.
import { FileWatcherEventKind, sys, type Program } from "@tslab/typescript-for-tslab";

/** Large modules of Node that declare nothing global. */
const MODULES = "child_process|cluster|dgram|http2|https|inspector|repl|test|v8|zlib";
const IMPORTS_A_MODULE = new RegExp(
  String.raw`(?:from|import|require)[\s(]*["'](?:node:)?(?:${MODULES})["'/]`,
);

interface Deferred {
  readonly files: RegExp;
  readonly without: (text: string) => string;
  /** How to have each of the files read again. Undefined once that is done. */
  rereads: Map<string, () => void> | undefined;
}

const comments: Deferred = {
  files: /\/(?:@types\/node\/.*|typescript-for-tslab\/lib\/lib\..*)\.d\.ts$/,
  without: (text) => text.replace(/^[ \t]*\/\*\*[^]*?\*\//gm, ""),
  rereads: new Map(),
};

const modules: Deferred = {
  files: new RegExp(String.raw`/@types/node/(?:${MODULES})(?:\.generated)?\.d\.ts$`),
  without: () => "",
  rereads: new Map(),
};

export function deferTypes(): void {
  const real = { ...sys };
  const deferredIn = (path: string): Deferred[] =>
    [modules, comments].filter(({ files, rereads }) => rereads && files.test(path));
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

/** Help needs the comments. */
export function revealComments(): void {
  reveal(comments);
}

export function revealModules(): void {
  reveal(modules);
}

export function hasDeferredModules(): boolean {
  return modules.rereads !== undefined;
}

export function importsDeferredModule(program: Program): boolean {
  return program.getSourceFiles().some(({ text }) => IMPORTS_A_MODULE.test(text));
}

function reveal(part: Deferred): void {
  const rereads = part.rereads?.values() ?? [];
  part.rereads = undefined;
  for (const reread of rereads) reread();
}
