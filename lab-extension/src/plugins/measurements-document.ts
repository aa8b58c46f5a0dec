import { ABCWidgetFactory, DocumentWidget, type DocumentRegistry } from "@jupyterlab/docregistry";
import type { Contents } from "@jupyterlab/services";
import { Widget as LuminoWidget } from "@lumino/widgets";
import type { NamedBytes } from "../../../kernel-lib/src/browser";
import type { Overview, Preferences } from "../widgets/overview/from-history";
import { element, labelled, select, setChoices, type Choice } from "../widgets/shared/dom";
import { decodeFile, fetchFile, siblingsOf } from "./files";
import { WidgetHost } from "./widget-host";

const TABLE_FILE = /\.(csv|tsv|txt|json|jsonl|ndjson|xlsx)(\.gz)?$/i;
/** Only these are taken for a log unasked. A CHANGELOG.txt or changes.json is seldom one. */
const LIKELY_LOG = /\.(csv|tsv)(\.gz)?$/i;

/** The tables that JupyterLab has no type for. */
export const TABLE_FILE_TYPE: DocumentRegistry.IFileType = {
  name: "fleetlens-table",
  displayName: "Table",
  extensions: [".xlsx", ".csv.gz", ".tsv.gz", ".json.gz", ".jsonl.gz"],
  mimeTypes: ["application/octet-stream"],
  contentType: "file",
  fileFormat: "base64",
};

/** Opens a file of measurements in the overview. Its toolbar picks the logs from the same folder. */
export class MeasurementsFactory extends ABCWidgetFactory<DocumentWidget> {
  constructor(
    name: string,
    private readonly contents: Contents.IManager,
    private readonly preferences: () => Promise<Preferences>,
  ) {
    const fileTypes = ["csv", "tsv", "json", "jsonl", "text", TABLE_FILE_TYPE.name];
    super({ name, fileTypes, modelName: "base64", readOnly: true });
  }

  protected createNewWidget(context: DocumentRegistry.Context): DocumentWidget {
    const content = new WidgetHost();
    content.addClass("fl-tab");
    const changelog = select([], "", () => void load());
    const outliers = select([], "", () => void load());
    const fetchLog = async ({ value }: HTMLSelectElement): Promise<NamedBytes | undefined> =>
      value === "" ? undefined : fetchFile(this.contents, value);

    let shown: Overview | undefined;
    const load = (): Promise<void> =>
      content.present(async () => {
        const { createFileOverview } = await import("../widgets/overview/from-history");
        const file = decodeFile(context.path, context.model.toString());
        const logs = { changelog: await fetchLog(changelog), outliers: await fetchLog(outliers) };
        shown = await createFileOverview(file, logs, await this.preferences(), shown?.state());
        return shown;
      });

    const open = async (): Promise<void> => {
      await context.ready;
      const tables = (await siblingsOf(this.contents, context.path)).filter(({ name }) =>
        TABLE_FILE.test(name),
      );
      offerLogs(changelog, tables, /change/i);
      offerLogs(outliers, tables, /outlier/i);
      context.model.contentChanged.connect(() => void load(), content);
      await load();
    };

    const widget = new DocumentWidget({ content, context, reveal: open() });
    const node = element(
      "div",
      { className: "fl-controls" },
      labelled("Changelog", changelog),
      labelled("Outlier log", outliers),
    );
    widget.toolbar.addItem("logs", new LuminoWidget({ node }));
    return widget;
  }
}

/** Chooses a log only when its name leaves no doubt. */
function offerLogs(list: HTMLSelectElement, files: Contents.IModel[], likelyName: RegExp): void {
  const likely = files.filter(({ name }) => LIKELY_LOG.test(name) && likelyName.test(name));
  const choices = files.map(({ path, name }): Choice => [path, name]).sort();
  setChoices(list, [["", "none"], ...choices], likely.length === 1 ? likely[0].path : "");
}
