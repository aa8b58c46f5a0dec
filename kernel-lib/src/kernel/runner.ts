import { resolve } from "node:path";
import * as tslab from "tslab/dist/converter";
import { createExecutor, type Executor } from "tslab/dist/executor";
import { compile, compileFailure } from "./compile";
import { createConverter, type Converter } from "./converter";
import { collectEdits, parse } from "./edits";
import { failureOf, INTERRUPTED, type Failure } from "./failure";
import { forgetSite, rememberScript, rememberSite } from "./frames";
import { forgetHalfLoadedModules } from "./half-loaded";
import type { MimeBundle } from "./host";
import { shielded } from "./interrupts";
import { keptTypes } from "./kept-types";
import { awaitsAtTopLevel, GATE, GATE_EACH, THROWN, traceAwaitsAndThrows } from "./rewrite";
import { toScript } from "./script";
import { describeCall } from "./signature";
import { present } from "./value";
import {
  DECLARED,
  followImport,
  guardUntilDeclared,
  IMPORTED,
  shareVariables,
  valueIfDeclared,
} from "./variables";

export interface Outcome {
  /** The value of the cell's last expression, and the forms in which it is shown. */
  value?: unknown;
  result?: MimeBundle;
  failure?: Failure;
}

interface Run extends Outcome {
  readonly name: string;
  /** The names that the cell has yet to declare, with what they held before it. */
  readonly unreached: Map<string, unknown>;
  /** The types of all the notebook's names, if the cell runs to its end. */
  types?: string;
  /** The variable that holds the value of the last expression. */
  resultName?: string;
  interrupted: boolean;
}

/** Runs cells on tslab's executor, which only prints, and tells how each one ended. */
export class Runner {
  readonly executor: Executor;
  private started: Converter | undefined;
  // tslab's own store is a Proxy, through which a loop at a cell's top level crawls.
  private readonly variables = Object.create({}) as Record<string, unknown>;
  // tslab's own record of these leaves out all that a failed cell declared.
  private types = "";
  private current: Run | undefined;

  constructor() {
    let browser: tslab.Converter | undefined;
    const node: tslab.Converter = {
      convert: (_, source) =>
        shielded(() => this.prepare(compile(this.compiler(), this.types, source), source)),
      inspect: (_, source, position) => this.compiler().inspect(this.types, source, position),
      complete: (_, source, position) => this.compiler().complete(this.types, source, position),
      addModule: (name, source) => this.compiler().addModule(name, source),
      close: () => this.started?.close(),
    };
    const converters = {
      node,
      get browser(): tslab.Converter {
        return (browser ??= tslab.createConverter({ isBrowser: true }));
      },
      close: () => node.close(),
    };
    this.executor = createExecutor(process.cwd(), converters, {
      log: console.log,
      // One argument is what the cell threw; several are a complaint about a `@module` cell.
      error: (...parts: unknown[]) =>
        parts.length > 1 ? console.error(...parts) : this.fail(parts[0]),
    });
  }

  /** The first call takes half a second, to read the types of JavaScript and Node. */
  compiler(): Converter {
    return (this.started ??= shielded(createConverter));
  }

  /** `name` stands for the cell in stack traces. */
  async run(source: string, name: string): Promise<Outcome> {
    const run: Run = { name, unreached: new Map(), interrupted: false };
    this.current = run;
    forgetSite();
    try {
      await this.executor.execute(source);
      if (!run.failure && run.resultName) {
        run.value = this.variables[run.resultName];
        run.result = present(run.value);
      }
    } catch (error) {
      this.fail(error);
    }
    this.current = undefined;
    shielded(() => this.keepDeclared(run));
    // tslab takes the signal itself until a cell first awaits, so `interrupt` may not have run.
    if (run.interrupted) forgetHalfLoadedModules();
    return run;
  }

  interrupt(): void {
    forgetHalfLoadedModules();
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

  /** The signature and documentation of the call whose brackets are around `position`. */
  describeCall(source: string, position: number): string | undefined {
    this.compiler().inspect(this.types, source, position);
    return describeCall(this.compiler().program(), position);
  }

  private prepare(compiled: tslab.ConvertResult, source: string): tslab.ConvertResult {
    const run = this.current;
    if (!run) return compiled;
    const { diagnostics, output = "", sideOutputs = [] } = compiled;
    if (diagnostics.length > 0) {
      run.failure = compileFailure(diagnostics, source);
      throw new Error(run.failure.evalue);
    }

    const file = parse(output, "cell.js");
    const { names, hoisted, edit } = shareVariables(file);
    const edits = collectEdits(file, (node) => [...traceAwaitsAndThrows(node), ...edit(node)]);
    // tslab calls the code with its store as `exports`, which serves to hand ours over.
    const hooks = this.hooksFor(run);
    Object.assign(this.executor.locals, hooks, { variables: this.variables });
    const handOver = `const { ${Object.keys(hooks).join(", ")} } = exports; exports = exports.variables;`;
    const script = toScript(output, { edits, prelude: handOver + hoisted, source });
    rememberScript(run.name, script);

    for (const name of names) {
      guardUntilDeclared(this.variables, name);
      run.unreached.set(name, valueIfDeclared(this.variables, name));
    }
    run.types = compiled.declOutput;
    run.resultName = compiled.lastExpressionVar;
    return {
      diagnostics,
      output: `${script.code}\n//# sourceURL=${run.name}`,
      hasToplevelAwait: awaitsAtTopLevel(file),
      sideOutputs: sideOutputs.map(({ path, data }) => {
        const imported = toScript(data);
        rememberScript(resolve(path), imported);
        return { path, data: imported.code };
      }),
    };
  }

  /** The functions that the rewritten cell calls. Its own functions do so long after it ends. */
  private hooksFor(run: Run): Record<string, unknown> {
    const trace = (position: number, thrown: unknown): unknown => {
      rememberSite({ thrown, name: run.name, position });
      return thrown;
    };
    // Nothing can cancel a promise, but a wait that an interrupt fell into need never end.
    const beginWait = (): (() => Promise<never> | undefined) => {
      const wasInterrupted = run.interrupted;
      return () => (run.interrupted && !wasInterrupted ? new Promise(() => undefined) : undefined);
    };
    const gate = (position: number, awaited: unknown): Promise<unknown> => {
      const endWait: () => unknown = beginWait();
      return Promise.resolve(awaited)
        .catch((thrown: unknown) => {
          throw trace(position, thrown);
        })
        .finally(endWait);
    };
    async function* gateEach(position: number, items: AsyncIterable<unknown>): AsyncGenerator {
      const endWait = beginWait();
      try {
        for await (const item of items) {
          await endWait();
          yield item;
        }
      } catch (thrown) {
        throw trace(position, thrown);
      } finally {
        await endWait();
      }
    }
    const declared = (names: string[]): void => names.forEach((name) => run.unreached.delete(name));
    const imported = (name: string, read: () => unknown): void => {
      followImport(this.variables, name, read);
      declared([name]);
    };
    return {
      [GATE]: gate,
      [GATE_EACH]: gateEach,
      [THROWN]: trace,
      [DECLARED]: declared,
      [IMPORTED]: imported,
    };
  }

  /** A cell that stopped early keeps what it had declared by then, and leaves the rest as it was. */
  private keepDeclared({ types, unreached, failure }: Run): void {
    if (types === undefined) return;
    this.types = failure ? keptTypes(this.types, types, new Set(unreached.keys())) : types;
    // A `var` was cleared at the start, and a pattern may have failed halfway.
    for (const [name, earlier] of failure ? unreached : []) {
      if (Object.hasOwn(this.variables, name)) this.variables[name] = earlier;
    }
  }

  private fail(thrown: unknown): void {
    const run = this.current;
    if (!run) return;
    const { code } = Object(thrown) as { code?: unknown };
    run.interrupted ||= code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";
    run.failure ??= run.interrupted ? INTERRUPTED : failureOf(thrown);
  }
}
