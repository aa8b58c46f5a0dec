import { createConverter, type Converter, type ConvertResult } from "tslab/dist/converter";
import { createExecutor, type Executor } from "tslab/dist/executor";
import { compile, compileFailure } from "./compile";
import { failureOf, INTERRUPTED, type Failure } from "./failure";
import type { MimeBundle } from "./host";
import { shielded } from "./interrupts";
import { declaredNames, gateAwaits } from "./rewrite";
import { present } from "./value";

export interface Outcome {
  /** The value of the cell's last expression. */
  result?: MimeBundle;
  failure?: Failure;
}

interface Run extends Outcome {
  readonly name: string;
  /** What the names that the cell declares held before it. */
  readonly shadowed: Map<string, unknown>;
  /** The variable that holds the value of the last expression. */
  resultName?: string;
  interrupted: boolean;
}

const GATE = "__fleetlensGate";

/** Runs cells on tslab's executor, which only prints, and tells how each one ended. */
export class Runner {
  readonly executor: Executor;
  // tslab's own store is a Proxy, through which a loop at a cell's top level crawls.
  private readonly variables: Record<string, unknown> = {};
  private current: Run | undefined;

  constructor() {
    const converter = createConverter();
    let browser: Converter | undefined;
    const converters = {
      node: {
        ...converter,
        convert: (declarations: string, source: string) =>
          shielded(() => this.prepare(compile(converter, declarations, source), source)),
      },
      get browser(): Converter {
        return (browser ??= createConverter({ isBrowser: true }));
      },
      close: () => converter.close(),
    };
    this.executor = createExecutor(process.cwd(), converters, {
      log: console.log,
      // One argument is what the cell threw; several are a complaint about a `@module` cell.
      error: (...parts: unknown[]) =>
        parts.length > 1 ? console.error(...parts) : this.fail(parts[0]),
    });
  }

  /** `name` stands for the cell in stack traces. */
  async run(source: string, name: string): Promise<Outcome> {
    const run: Run = { name, shadowed: new Map(), interrupted: false };
    this.current = run;
    try {
      await this.executor.execute(source);
      if (!run.failure && run.resultName) run.result = present(this.variables[run.resultName]);
    } catch (error) {
      this.fail(error);
    }
    this.current = undefined;
    // tslab forgets the types that a failed cell declared, so the values must go back as well.
    if (run.failure) Object.assign(this.variables, Object.fromEntries(run.shadowed));
    return run;
  }

  interrupt(): void {
    if (!this.current) return;
    this.current.interrupted = true;
    this.executor.interrupt();
  }

  /** Lets a library stop work that would otherwise outlive the running cell. */
  interruption(): { readonly aborted: boolean } {
    const run = this.current;
    return {
      get aborted() {
        return run?.interrupted === true;
      },
    };
  }

  private prepare(compiled: ConvertResult, source: string): ConvertResult {
    const run = this.current;
    if (run && compiled.diagnostics.length > 0) {
      run.failure = compileFailure(compiled.diagnostics, source);
      throw new Error(run.failure.evalue);
    }
    if (!run || !compiled.output) return compiled;

    for (const name of declaredNames(compiled.output)) {
      run.shadowed.set(name, this.variables[name]);
    }
    // Nothing can cancel a promise, but an interrupted cell need never wake from one.
    const sleepIfInterrupted = (): unknown => run.interrupted && new Promise(() => undefined);
    const gate = (awaited: unknown): unknown =>
      Promise.resolve(awaited).finally(sleepIfInterrupted);

    // tslab calls the code with its store as `exports`, which serves to hand ours over.
    Object.assign(this.executor.locals, { gate, variables: this.variables });
    const output = [
      `const ${GATE} = exports.gate;`,
      "exports = exports.variables;",
      gateAwaits(compiled.output, GATE),
      `//# sourceURL=${run.name}`,
    ].join("\n");
    run.resultName = compiled.lastExpressionVar;
    return { ...compiled, output, lastExpressionVar: undefined };
  }

  private fail(thrown: unknown): void {
    const run = this.current;
    if (!run) return;
    const { code } = Object(thrown) as { code?: unknown };
    run.interrupted ||= code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";
    run.failure ??= run.interrupted ? INTERRUPTED : failureOf(thrown);
  }
}
