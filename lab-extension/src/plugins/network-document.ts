import { PathExt } from "@jupyterlab/coreutils";
import { ABCWidgetFactory, DocumentWidget, type DocumentRegistry } from "@jupyterlab/docregistry";
import type { Contents } from "@jupyterlab/services";
import { Widget as LuminoWidget } from "@lumino/widgets";
import { element, labelled, select, setChoices, type Choice } from "../widgets/shared/dom";
import { decodeFile, fetchFile, siblingsOf } from "./files";
import { networkIcon } from "./icons";
import { WidgetHost } from "./widget-host";

const [TOPOLOGY, STREAM] = ["fleetlens-topology", "fleetlens-stream"];
const PACKED = "fleetlens-packed-topology";
const TOPOLOGY_ENDINGS = [".conf", ".ibnetdiscover", ".iblinkinfo", ".topo"];
const COUNTER_FILE = /\.(csv|tsv|txt|log|prom|perfquery|ibqueryerrors)(\.gz)?$/i;

export const NETWORK_FILE_TYPES: Partial<DocumentRegistry.IFileType>[] = [
  {
    name: TOPOLOGY,
    displayName: "Topology",
    extensions: TOPOLOGY_ENDINGS,
  },
  {
    name: PACKED,
    displayName: "Gzipped topology",
    extensions: TOPOLOGY_ENDINGS.map((ending) => `${ending}.gz`),
    fileFormat: "base64",
    icon: networkIcon,
  },
  {
    name: STREAM,
    displayName: "Saved stream",
    extensions: [".flstream", ".flstream.gz"],
    fileFormat: "base64",
    icon: networkIcon,
  },
];

/** Opens a topology, a Boxfish run or a saved stream. Its toolbar picks counters from the folder. */
export class NetworkFactory extends ABCWidgetFactory<DocumentWidget> {
  constructor(
    name: string,
    private readonly contents: Contents.IManager,
  ) {
    const fileTypes = [TOPOLOGY, PACKED, STREAM, "yaml", "json", "csv", "tsv", "text"];
    super({ name, fileTypes, defaultFor: [STREAM, PACKED], modelName: "base64", readOnly: true });
  }

  protected createNewWidget(context: DocumentRegistry.Context): DocumentWidget {
    const content = new WidgetHost();
    content.addClass("fl-tab");
    const counters = select([], "", () => void load());

    const load = (): Promise<void> =>
      content.present(async () => {
        const { createFileViewer } = await import("../widgets/network/file-viewer");
        return createFileViewer({
          file: decodeFile(context.path, context.model.toString()),
          counters:
            counters.value === "" ? undefined : await fetchFile(this.contents, counters.value),
          openBeside: (name) =>
            fetchFile(this.contents, PathExt.join(PathExt.dirname(context.path), name)),
        });
      });

    const open = async (): Promise<void> => {
      await context.ready;
      const choices = (await siblingsOf(this.contents, context.path))
        .filter(({ name }) => COUNTER_FILE.test(name))
        .map(({ path, name }): Choice => [path, name]);
      setChoices(counters, [["", "no other file"], ...choices.sort()], "");
      context.model.contentChanged.connect(() => void load(), content);
      await load();
    };

    const widget = new DocumentWidget({ content, context, reveal: open() });
    const node = element("div", { className: "fl-controls" }, labelled("Recording", counters));
    widget.toolbar.addItem("counters", new LuminoWidget({ node }));
    return widget;
  }
}
