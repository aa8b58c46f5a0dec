/** A place for a text that is replaced as work goes on. */
export interface ProgressLine {
  /** The least time between two texts. */
  readonly pauseMilliseconds: number;
  show(text: string): void;
  /** Leaves `last` standing, or else nothing. */
  end(last?: string): void | Promise<void>;
}

const QUIET_MILLISECONDS = 1000;

/**
 * Runs work that says how far it has come. That shows at once, and its last word stays. Given a text
 * for `meanwhile`, the line instead appears only if the work proves long, and goes when it ends.
 */
export async function withProgress<Result>(
  line: ProgressLine,
  work: (say: (text: string) => void) => Promise<Result>,
  meanwhile?: (seconds: number) => string,
): Promise<Result> {
  const start = performance.now();
  let due = meanwhile ? Math.max(QUIET_MILLISECONDS, line.pauseMilliseconds) : 0;
  let said: string | undefined;
  const update = (): void => {
    const elapsed = performance.now() - start;
    const text = said ?? meanwhile?.(Math.round(elapsed / 1000));
    if (elapsed < due || text === undefined) return;
    due = elapsed + line.pauseMilliseconds;
    line.show(text);
  };
  // A query or a slow server says nothing for a long time.
  const timer = setInterval(update, line.pauseMilliseconds).unref();
  try {
    return await work((text) => {
      said = text;
      update();
    });
  } finally {
    clearInterval(timer);
    await line.end(meanwhile ? undefined : said);
  }
}

/** On standard error: a line that a terminal redraws, or a new line in a log every `logSeconds`. */
export function terminalLine(logSeconds: number = 2): ProgressLine {
  const { stderr } = process;
  // A terminal that gives no size, as under `script`, has no room to redraw in.
  if (!stderr.isTTY || stderr.rows === 0) {
    const show = (text?: string): void => {
      if (text) stderr.write(`${text}\n`);
    };
    return { pauseMilliseconds: logSeconds * 1000, show, end: show };
  }
  const load = async (): Promise<(typeof import("log-update"))["logUpdateStderr"]> =>
    (await import("log-update")).createLogUpdate(stderr, { showCursor: true });
  let redraw: ReturnType<typeof load> | undefined;
  return {
    pauseMilliseconds: 100,
    show: (text) => void (redraw ??= load()).then((draw) => draw(text)),
    end: (last) => redraw?.then((draw) => (last === undefined ? draw.clear() : draw.persist(last))),
  };
}
