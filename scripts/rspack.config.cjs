// Added to @jupyter/builder's configuration, so that it bundles TypeScript sources directly.
module.exports = {
  resolve: {
    extensions: [".ts", "..."],
    extensionAlias: { ".js": [".js", ".ts"] },
    // That entry has a package.json of its own, which hides the package's licence from the record.
    alias: {
      "read-excel-file/universal$": `${__dirname}/../node_modules/read-excel-file/modules/export/readXlsxFileUniversal.js`,
    },
  },
  module: {
    rules: [
      { test: /\.ipynb$/, type: "asset/source" },
      {
        test: /\.ts$/,
        loader: "builtin:swc-loader",
        options: { jsc: { parser: { syntax: "typescript" }, target: "es2022" } },
      },
    ],
  },
  // Vega and three are large, but are loaded only when a view needs them.
  performance: false,
  // It names its licence (MIT or Apache-2.0), which is recorded, but ships no file of it.
  ignoreWarnings: [/license file for uint8arraylist/],
  stats: "errors-warnings",
};
