// Preloaded into a kernel with one pool thread. Its iopub is then bound well after its shell.
const { pbkdf2 } = require("node:crypto");
const { isMainThread } = require("node:worker_threads");

if (isMainThread) {
  const { prototype } = require("zeromq").Publisher;
  const { bind } = prototype;
  Object.defineProperty(prototype, "bind", {
    async value(address) {
      await Promise.resolve();
      pbkdf2("", "", 1e6, 64, "sha512", () => undefined);
      return bind.call(this, address);
    },
  });
}
