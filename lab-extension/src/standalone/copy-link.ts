import { element } from "../widgets/shared/dom";

/** A link that copies its own address when it is clicked, and says so. */
export class CopyLink {
  private readonly link = element("a", {}, "Link to this view");
  private readonly status = element("span", { role: "status" });
  private readonly field = element("input", { readOnly: true, hidden: true, ariaLabel: "Link" });
  readonly nodes: readonly HTMLElement[] = [this.link, this.status, this.field];

  constructor() {
    this.link.onclick = (event) => {
      // These open it in another tab or window, as with any link.
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      void this.copy();
    };
  }

  pointTo(url: string): void {
    this.link.href = url;
    this.status.textContent = "";
    this.field.hidden = true;
  }

  private async copy(): Promise<void> {
    const isCopied = await this.write(this.link.href);
    this.status.textContent = isCopied ? "Copied." : "The browser would not copy it. Copy this:";
  }

  private async write(text: string): Promise<boolean> {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // Plain http has no `clipboard`, and only the old way copies there.
      Object.assign(this.field, { value: text, hidden: false });
      this.field.focus({ preventScroll: true });
      this.field.select();
      // eslint-disable-next-line @typescript-eslint/no-deprecated
      if (!document.execCommand("copy")) return false;
      this.field.hidden = true;
      this.link.focus({ preventScroll: true });
      return true;
    }
  }
}
