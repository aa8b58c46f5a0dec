/**
 * Gives the controls and figures in `host` their own keys, and leaves JupyterLab its shortcuts for
 * saving, running and the like.
 *
 * A notebook binds its cell commands to whatever has the focus. So no key leaves `host`, and a
 * shortcut is pressed again on an element that lacks the focus, where only the wider ones match.
 */
export function keepKeys(host: HTMLElement): void {
  // JupyterLab 4.0 looks at a key before its target does.
  host.dataset.lmSuppressShortcuts = "true";
  host.addEventListener("keydown", (event) => runCell(host, event), { capture: true });
  host.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (isShortcut(event) && !event.defaultPrevented) pressOn(host.parentElement, event);
  });
}

/** Comes before the control, which would take any Enter for its own. */
function runCell(host: HTMLElement, event: KeyboardEvent): void {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
  const cell = host.closest<HTMLElement>(".jp-Cell[tabindex], .jp-Notebook");
  if (!cell || key !== "Enter" || !(shiftKey || ctrlKey || metaKey || altKey)) return;
  event.stopPropagation();
  // Ctrl+Enter is not bound while a field has the focus, and the run removes the control anyway.
  cell.focus({ preventScroll: true });
  pressOn(cell, event);
}

function isShortcut(event: KeyboardEvent): boolean {
  const { key, code, ctrlKey, metaKey, altKey, target } = event;
  // With Alt or AltGr, many keyboards type the brackets of a hostlist.
  if (altKey && key.length === 1 && target instanceof HTMLInputElement) return false;
  // Undo and redo would act on the notebook's cells.
  if (ctrlKey || metaKey) return key.toLowerCase() !== "z" && code !== "KeyZ";
  return altKey || /^F\d+$/.test(key);
}

function pressOn(target: HTMLElement | null, event: KeyboardEvent): void {
  const isTaken = target?.dispatchEvent(new KeyboardEvent(event.type, event)) === false;
  if (isTaken) event.preventDefault();
}
