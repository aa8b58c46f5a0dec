import { FileWatcherEventKind, sys } from "@tslab/typescript-for-tslab";

const BUILT_IN_TYPES = /\/(?:@types\/node\/.*|typescript-for-tslab\/lib\/lib\..*)\.d\.ts$/;
const DOC_COMMENT = /^[ \t]*\/\*\*[^]*?\*\//gm;

/** How to tell the compiler that a file has changed, for each that it saw without its comments. */
let deferred: Map<string, () => void> | undefined;

/**
 * Hides the comments in the types of JavaScript and Node, which are most of their text. The
 * compiler parses each one, and only help needs them.
 */
export function deferDocumentation(): void {
  const real = { ...sys };
  deferred = new Map();
  sys.readFile = (path, encoding) => {
    const text = real.readFile(path, encoding);
    return deferred && BUILT_IN_TYPES.test(path) ? text?.replace(DOC_COMMENT, "") : text;
  };
  sys.watchFile = (path, changed, ...rest) => {
    if (BUILT_IN_TYPES.test(path)) {
      deferred?.set(path, () => changed(path, FileWatcherEventKind.Changed));
    }
    return real.watchFile?.(path, changed, ...rest) ?? { close: () => undefined };
  };
}

/** From now on the compiler sees the comments. */
export function loadDocumentation(): void {
  const files = deferred?.values() ?? [];
  deferred = undefined;
  for (const readAgain of files) readAgain();
}
