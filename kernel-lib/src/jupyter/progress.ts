/** Says what is being done, then keeps showing that it goes on. */
export async function withProgress<T>(label: string, work: () => Promise<T>): Promise<T> {
  const { stderr } = process;
  const start = Date.now();
  const elapsed = (): string => `  ${Math.round((Date.now() - start) / 1000)} s`;
  const [ending, interval] = stderr.isTTY ? ["\r", 1000] : ["\n", 20_000];
  stderr.write(`${label}\n`);
  const timer = setInterval(() => stderr.write(elapsed() + ending), interval);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    if (stderr.isTTY) stderr.clearLine(0);
  }
}
