/** Runs work that the named signals, such as that of Ctrl+C, ask to stop and do not kill. */
export async function stoppable<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  names: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"],
): Promise<Result> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  for (const name of names) process.on(name, abort);
  try {
    return await work(stop.signal);
  } finally {
    for (const name of names) process.off(name, abort);
  }
}
