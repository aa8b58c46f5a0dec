import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";
import * as ts from "@tslab/typescript-for-tslab";
import type * as tslab from "tslab/dist/converter";
import { withDeferredTypes } from "./deferred-types";
import { createPlainBuilder } from "./plain-builder";

/** tslab's converter, whose outputs are ES modules that end with a source map. */
export interface Converter extends tslab.Converter {
  /** What the compiler knows of the cell that it saw last. */
  program(): ts.Program;
}

/** What tslab puts before a cell, to make it a module. */
export const CELL_PREFIX: string = `export {};${ts.sys.newLine}`;

type Host = ts.WatchCompilerHostOfFilesAndCompilerOptions<ts.BuilderProgram>;

/** tslab has no option for either, so a copy of its converter is given an adapted compiler. */
export function createConverter(): Converter {
  let watch: ts.WatchOfFilesAndCompilerOptions<ts.BuilderProgram>;
  const compiler = {
    ...ts,
    createWatchProgram: (host: Host) => {
      Object.assign(host.options, { inlineSourceMap: true, inlineSources: true });
      host.createProgram = createPlainBuilder;
      return (watch = ts.createWatchProgram(host));
    },
    transpileModule: (code: string | undefined) => ({ outputText: code }),
  };

  const filename = require.resolve("tslab/dist/converter");
  const load = createRequire(filename);
  const loadAdapted = (name: string): unknown =>
    name === "@tslab/typescript-for-tslab" ? compiler : load(name);
  const copy = {} as typeof tslab;
  const parameters = ["exports", "require", "__dirname"];
  compileFunction(readFileSync(filename, "utf8"), parameters, { filename }).call(
    copy,
    copy,
    loadAdapted,
    dirname(filename),
  );
  const converter = withDeferredTypes(copy.createConverter());
  return { ...converter, program: () => watch.getProgram().getProgram() };
}
