import { setImmediate as nextTurn, setTimeout as delay } from "node:timers/promises";
import type { Cells } from "./cells";
import type { Outputs } from "./outputs";
import type { Runner } from "./runner";
import type { Request } from "./server";

interface ExecuteContent {
  readonly code?: string;
  readonly silent?: boolean;
  readonly store_history?: boolean;
  readonly stop_on_error?: boolean;
  readonly user_expressions?: Readonly<Record<string, string>> | null;
}

// How long requests sent together with a failing one are given to arrive.
const STRAGGLERS_MS = 100;

/** Answers execute requests one at a time. A failure aborts those that wait behind it. */
export class ExecutionQueue {
  private readonly waiting: Request[] = [];
  private isRunning = false;
  private count = 0;
  private uncounted = 0;

  constructor(
    private readonly runner: Runner,
    private readonly outputs: Outputs,
    private readonly cells: Cells,
  ) {}

  add(request: Request): void {
    this.cells.discardDeleted(request.metadata);
    this.waiting.push(request);
    if (!this.isRunning) void this.drain();
  }

  private async drain(): Promise<void> {
    this.isRunning = true;
    for (let request; (request = this.waiting.shift());) {
      await this.execute(request);
      await nextTurn();
    }
    this.isRunning = false;
  }

  private async execute(request: Request): Promise<void> {
    const { outputs } = this;
    const content: ExecuteContent = request.content;
    const { code = "", silent = false } = content;
    const isCounted = !silent && content.store_history !== false;
    const name = isCounted ? `In[${++this.count}]` : this.uncountedName();
    const count = { execution_count: this.count };

    const previous = outputs.parent;
    outputs.flush();
    outputs.status("busy", request);
    outputs.parent = request;
    if (!silent) {
      outputs.publish("execute_input", { ...count, code });
      this.cells.begin(request.metadata);
    }

    const { result, failure } = await this.runner.run(code, name);
    // Node reports a rejection that the cell left unhandled only at the end of this turn.
    await nextTurn();
    if (failure) {
      outputs.publish("error", failure);
    } else if (result !== undefined) {
      outputs.publish("execute_result", { ...count, data: result, metadata: {} });
    }

    const expressions = failure ? {} : await this.evaluate(content.user_expressions ?? {});

    // Waiting before the reply, not after, spares whatever is sent in answer to the failure.
    const aborts = failure !== undefined && !silent && content.stop_on_error !== false;
    if (aborts) await delay(STRAGGLERS_MS);
    outputs.flush();
    request.reply(
      failure
        ? { status: "error", ...count, ...failure }
        : { status: "ok", ...count, payload: [], user_expressions: expressions },
    );
    outputs.status("idle", request);
    if (silent) outputs.parent = previous;
    if (aborts) this.abortWaiting();
  }

  /** Each expression has a value or an error of its own, which does not fail the request. */
  private async evaluate(expressions: Readonly<Record<string, string>>): Promise<object> {
    const answers = new Map<string, object>();
    for (const [key, code] of Object.entries(expressions)) {
      const { value, result, failure } = await this.runner.run(`(${code}\n)`, this.uncountedName());
      const data = result ?? { "text/plain": String(value) };
      answers.set(
        key,
        failure ? { status: "error", ...failure } : { status: "ok", data, metadata: {} },
      );
    }
    return Object.fromEntries(answers);
  }

  /** Tracebacks find their source by name, so no two pieces of code may share one. */
  private uncountedName(): string {
    return `Request[${++this.uncounted}]`;
  }

  private abortWaiting(): void {
    for (const request of this.waiting.splice(0)) {
      this.outputs.status("busy", request);
      request.reply({ status: "aborted" });
      this.outputs.status("idle", request);
    }
  }
}
