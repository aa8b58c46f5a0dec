/**
 * An interrupt skips Node's clean-up of the modules that were loading, and `require` would hand out
 * their partial exports for good. Call this only where no `require` is under way.
 */
export function forgetHalfLoadedModules(): void {
  const cached = Object.entries(require.cache);
  const first = cached.findIndex(([, module]) => module?.loaded === false);
  if (first < 0) return;
  const recent = cached.slice(first).flatMap(([, module]) => module ?? []);
  const broken = new Set(recent.filter(({ loaded }) => !loaded));
  // In a cycle, a module that did finish holds the partial exports of one that did not.
  for (const module of broken) {
    for (const other of recent) if (other.children.includes(module)) broken.add(other);
    Reflect.deleteProperty(require.cache, module.filename);
  }
}
