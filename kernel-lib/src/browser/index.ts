// All that the extension may import. It is not public: the extension is built with the library.
// The bundlers keep only the modules that a chunk uses, as package.json sets `sideEffects`.
export * from "./alert-views";
export * from "./core";
export * from "./fleet";
export * from "./fleet-views";
export * from "./network";
export * from "./network-views";
export * from "./shared-views";
