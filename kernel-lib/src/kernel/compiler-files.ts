import { join, parse, relative } from "node:path";
import { sys } from "@tslab/typescript-for-tslab";
import { packageFolder } from "./packages";

// The last place the compiler looks for a package, so a notebook's own packages come first. Every
// folder is below it, so the compiler can also name any type in it for the cells that follow.
const LENT = `${parse(process.cwd()).root.replaceAll("\\", "/")}node_modules`;
const OUR_TYPES = /\/kernel-lib\/dist\/.*\.d\.ts$/;
const NO_WATCHER = { close: (): void => undefined };

/** Shows the type checker fleetlens and its packages, as if installed at the file system's root. */
export function lendPackagesToCompiler(): void {
  const real = { ...sys };
  const locate = (path: string): string => lentPath(path) ?? path;

  sys.fileExists = (path) => real.fileExists(locate(path));
  sys.readFile = (path, encoding) => real.readFile(locate(path), encoding);
  sys.directoryExists = (path) => isLentScope(path) || real.directoryExists(locate(path));
  sys.realpath = (path) => (lentPath(path) ? path : (real.realpath?.(path) ?? path));
  // Otherwise every @types package above the notebook would be loaded, imported or not.
  sys.getDirectories = (path) =>
    path.endsWith("/node_modules/@types")
      ? ["node"].filter((name) => sys.directoryExists(`${path}/${name}`))
      : real.getDirectories(locate(path));
}

/** No public name has a type of valibot's, whose declarations are thrice the size of all of ours. */
export function hideSchemaTypes(): void {
  const real = { ...sys };
  sys.readFile = (path, encoding) => {
    const text = real.readFile(path, encoding);
    return OUR_TYPES.test(path) ? text?.replace(/^import .* from "valibot";$/m, "") : text;
  };
}

/**
 * Watches only the source files that cells import. By default the compiler takes a watcher for each
 * declaration file and each folder below the notebook, and a folder's events make tslab throw.
 */
export function limitWatchers(): void {
  const real = { ...sys };
  sys.watchDirectory = () => NO_WATCHER;
  sys.watchFile = (path, ...rest) =>
    /\/node_modules\/|\/package\.json$/.test(path)
      ? NO_WATCHER
      : (real.watchFile?.(path, ...rest) ?? NO_WATCHER);
}

/** The compiler's path, relative to a package that came with fleetlens. */
export function fileInPackage(name: string, path: string): string {
  return relative(packageFolder(name) ?? "", lentPath(path) ?? path).replaceAll("\\", "/");
}

function isLentScope(path: string): boolean {
  return path.startsWith(LENT) && /^(\/@[^/]+)?\/?$/.test(path.slice(LENT.length));
}

function lentPath(path: string): string | undefined {
  if (!path.startsWith(`${LENT}/`)) return undefined;
  const match = /^\/((?:@[^/]+\/)?[^/]+)(.*)$/.exec(path.slice(LENT.length));
  if (!match) return undefined;
  const [, name, inside] = match;
  // The packages of fleetlens appear beside it, and must not appear a second time inside it.
  if (name === "fleetlens" && inside.startsWith("/node_modules")) return undefined;
  const folder = packageFolder(name);
  return folder && join(folder, inside);
}
