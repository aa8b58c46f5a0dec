import * as ts from "@tslab/typescript-for-tslab";

/** What the compiler keeps of a file's imports, though its types do not say so. */
interface Resolved {
  readonly resolvedModules?: {
    forEach(visit: (found: ts.ResolvedModuleWithFailedLookupLocations) => void): void;
  };
}

/**
 * Stands in for the incremental builder, which maps the references of every file at each change.
 * tslab asks only for those of the cell.
 */
export const createPlainBuilder: ts.CreateProgram<ts.BuilderProgram> = (...settings) => {
  const builder = ts.createAbstractBuilder(...settings);
  // tslab reads a cell's names, which are bound when the checker is made.
  builder.getProgram().getTypeChecker();
  builder.getAllDependencies = (cell) => {
    const found = new Set([cell]);
    for (const file of found) {
      (file as Resolved).resolvedModules?.forEach(({ resolvedModule }) => {
        const imported = resolvedModule && builder.getSourceFile(resolvedModule.resolvedFileName);
        if (imported) found.add(imported);
      });
    }
    return Array.from(found, ({ fileName }) => fileName);
  };
  return builder;
};
