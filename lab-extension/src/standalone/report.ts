import {
  fromFragment,
  FRONT_PAGE,
  toFragment,
  UNKNOWN_CLUSTER,
  type Address,
} from "../../../kernel-lib/src/browser";
import { ClusterPage } from "./cluster-page";

/** Shows what the address names. A single file holds the front page and every cluster's. */
export function startReport(): void {
  const mains = [...document.querySelectorAll<HTMLElement>("main.cluster")];
  if (mains.length === 0) return;
  const front = document.getElementById("front");
  const lasting = (address: Address): string => (front ? "" : FRONT_PAGE) + toFragment(address);
  // A page on disk may change only its fragment. Elsewhere, a copied address should last.
  const remember = (address: Address): void =>
    history.replaceState(null, "", (location.protocol === "file:" ? toFragment : lasting)(address));

  let page: ClusterPage | undefined;
  const follow = (): void => {
    const address = fromFragment(location.hash);
    const key = toFragment({ cluster: address.cluster });
    if (!front && address.cluster !== undefined && key !== mains[0].dataset.cluster) {
      return leaveFor(FRONT_PAGE + location.hash);
    }
    const main = front ? mains.find(({ dataset }) => dataset.cluster === key) : mains[0];
    for (const one of mains) one.classList.toggle("open", one === main);
    if (front) front.hidden = main !== undefined;
    const unknown = document.getElementById(UNKNOWN_CLUSTER);
    if (unknown) {
      unknown.hidden = address.cluster === undefined || main !== undefined;
      unknown.querySelector("q")?.replaceChildren(address.cluster ?? "");
      if (!unknown.hidden) scrollTo(0, 0);
    }
    if (page?.main !== main) {
      page?.close();
      page = main && new ClusterPage(main, { lasting, remember });
      scrollTo(0, 0);
    }
    page?.go(address);
  };
  addEventListener("hashchange", follow);
  follow();
}

/** A served page already goes by the front page's name, so a new fragment alone loads nothing. */
function leaveFor(url: string): void {
  if (new URL(url, location.href).href === location.href) location.reload();
  else location.replace(url);
}
