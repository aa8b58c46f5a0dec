/**
 * What InfiniBand's tools write to standard error, which `2>&1` saves with their output. Some
 * messages start with a source file, whose folder depends on how rdma-core was built.
 */
const MESSAGE = /^(?:(?:\S+: )?ib(?:warn|error|panic):|[\w./+~-]+\.c:\d+[;:]|DR path )/;

export function isToolMessage(line: string): boolean {
  return MESSAGE.test(line);
}

/** Standard error is not buffered, so with `2>&1` these can start in the middle of another line. */
const INTERRUPTION =
  /(?:ibwarn|perfquery|ibqueryerrors|ibroute|dump_fts|iberror): |(?:Query SA|SubnGet\(\w*\)) failed|(?:\.{0,2}\/[\w./+~-]{0,200}?)?(?:src|libibnetdisc)\/\w+\.c:\d+;/;

/** Where a tool's message starts in a line, or −1. */
export function interruptionIn(line: string): number {
  return line.search(INTERRUPTION);
}

/** The simulator's greeting and the progress that `--show` prints tell of no trouble. */
export function isTroubleMessage(line: string): boolean {
  return isToolMessage(line) && !/^DR path |\bsim_connect: attached/.test(line);
}

/** A prompt, with the command or with none, and a line from `date`. */
const SHELL_LINES = [
  /(?:^|[$#%>+] )(?:sudo )?(?:\S{0,256}\/)?(?:ibnetdiscover|iblinkinfo)(?: |$)/,
  /^\[?[\w.-]+@[\w.-]+[ :].{0,256}[$#%>]$/,
  /^[\w ,.-]{0,40}\d\d:\d\d:\d\d[\w ,:+.-]{0,40}$/,
];

/** What comes with a tool's output when it is copied from a terminal, or dated by a script. */
export function isShellLine(line: string): boolean {
  return SHELL_LINES.some((pattern) => pattern.test(line));
}

/** A terminal's log has colour codes, and a ticket or a mail has spaces that do not break. */
export function asTyped(text: string): string {
  // eslint-disable-next-line no-control-regex -- colour codes start with an escape
  return text.replace(/\x1b\[[\d;?]*[a-z]/gi, "").replaceAll("\u00a0", " ");
}
