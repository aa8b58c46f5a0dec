// The kernel loads this file by its name, for a cell's value. It must not import what draws pictures.
import { kernelHost, type MimeBundle, type ValuePresenter } from "../kernel/host";
import { validate } from "../views/shared/validate";
import { MIME_TYPE, type View } from "../views/shared/view";
import { openTable, packRows } from "../views/table/codec";
import { tableHtml, tableText } from "../views/table/excerpt";
import { tableKind } from "../views/table/kind";
import { CSV_METHOD, ROWS_METHOD, rowsQuerySchema, TABLE_PAGE } from "../views/table/protocol";
import { sourceOf } from "../views/table/source";
import { tableOf, wholeTableOf } from "../views/table/table";
import type { WholeTable } from "../views/table/whole-table";
import { Endpoint } from "./endpoint";

/** The output for anything tabular, or for a view that `table` made. */
export const presentTable: ValuePresenter["presentTable"] = (value: unknown): MimeBundle => {
  const source = sourceOf(value);
  const view = source ? tableOf(source) : (value as View);
  const payload = validate(tableKind.schema, view.payload);
  const stored = openTable(payload);
  const [whole, host] = [wholeTableOf(view), kernelHost()];
  const endpoint = whole && host && serve(new Endpoint(host), whole);
  return {
    [MIME_TYPE]: endpoint ? { ...payload, endpoint: { id: endpoint.id } } : payload,
    "text/html": tableHtml(stored, payload.title),
    "text/plain": tableText(stored, payload.title),
  };
};

function serve(endpoint: Endpoint, whole: WholeTable): Endpoint {
  const query = rowsQuerySchema(whole.columns.length);
  endpoint.serve(ROWS_METHOD, query, ({ from, sorting }) => ({
    value: packRows([...whole.rows(from, from + TABLE_PAGE, sorting)]),
  }));
  endpoint.serve(CSV_METHOD, query, ({ from, sorting }) => {
    const { text, next } = whole.csv(from, sorting);
    return { value: next, buffers: [Buffer.from(text)] };
  });
  return endpoint;
}
