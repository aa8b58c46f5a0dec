import { dirname, relative } from "node:path";
import { withoutSecrets } from "../core/secrets";
import type { Script, SourceLine } from "./script";

/** Where a value was thrown, or awaited in vain, for the case that its stack does not say. */
interface Site {
  readonly thrown: unknown;
  readonly name: string;
  readonly position: number;
}

const KERNEL_PLACES = [__dirname, dirname(require.resolve("tslab")), "node:internal/", "node:vm:"];
const FRAME = /^\s+at (?:async )?(?:(.+?) \()?(.+):(\d+):(\d+)\)?$/;
const SECRET_NAME = /(?:token|passw(?:or)?d|secret|api_?key)["']?(?:: \w+)?\s*[:=]\s*$/i;
const LITERAL = /(["'`])((?:\\.|(?!\1)[^\\])*)(\1?)/g;
const LONGEST_SOURCE = 200;
const LONGEST_SEARCHED = 2000;

/** The cells, and the files that they import, by the name that they have in a stack. */
const scripts = new Map<string, Script>();
let latestSite: Site | undefined;

export function rememberScript(name: string, script: Script): void {
  scripts.set(name, script);
}

/** The first site of a value is the one nearest its origin. */
export function rememberSite(site: Site): void {
  if (!latestSite || latestSite.thrown !== site.thrown) latestSite = site;
}

export function forgetSite(): void {
  latestSite = undefined;
}

/** The lines of a traceback. A frame in the user's own code has its line and its source. */
export function framesOf(thrown: unknown, stack = "", onlyOwn = false): string[] {
  const frames = stack
    .split("\n")
    .filter((line) => /^\s+at /.test(line))
    .filter((line) => !KERNEL_PLACES.some((place) => line.includes(place)))
    .map((line) => ({ line, own: ownFrame(line) }))
    .filter(({ line, own }) => own !== undefined || !scripts.has(FRAME.exec(line)?.[2] ?? ""));
  const shown = frames.flatMap(({ line, own }) => own ?? (onlyOwn ? [] : line));
  if (latestSite && latestSite.thrown === thrown && !frames.some(({ own }) => own)) {
    const { name, position } = latestSite;
    shown.push(describeFrame(name, scripts.get(name)?.lineAt(position)));
  }
  return shown
    .filter((frame, index) => frame !== shown[index - 1])
    .flatMap((frame) => frame.split("\n"));
}

/** Undefined also for what the compiler has added to a cell, such as the function around it. */
function ownFrame(frame: string): string | undefined {
  const [, caller = "", name, line, column] = FRAME.exec(frame) ?? [];
  const source = scripts.get(name)?.locate(Number(line), Number(column));
  if (!source) return undefined;
  // A notebook's functions are called as members of the object that holds its variables.
  const callee = caller.replace(/^(Object|exports)\.(<anonymous>)?| \[as .*\]$/g, "");
  return describeFrame(name, source, callee);
}

function describeFrame(name: string, source: SourceLine | undefined, callee = ""): string {
  const file = source?.file ? relative(".", `${dirname(name)}/${source.file}`) : name;
  const place = source ? `${file}, line ${source.line}` : file;
  const frame = `    at ${callee ? `${callee} (${place})` : place}`;
  if (!source) return frame;
  return `${frame}\n        ${quoteSource(source.text)}`;
}

/** The line may come from a file that holds what must stay out of the notebook. */
function quoteSource(line: string): string {
  const code = line.trim().slice(0, LONGEST_SEARCHED);
  // Literal by literal first, or the quote and the brackets after a URL would go with its query.
  const text = withoutSecrets(
    code.replace(LITERAL, (_, opening: string, content: string, closing: string, at: number) => {
      const kept = SECRET_NAME.test(code.slice(0, at)) ? "…" : withoutSecrets(content);
      return opening + kept + closing;
    }),
  );
  return text.length > LONGEST_SOURCE ? `${text.slice(0, LONGEST_SOURCE)}…` : text;
}
