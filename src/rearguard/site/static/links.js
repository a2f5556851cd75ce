// Links to other pages and to downloads. The host knows none of their addresses, so the app answers them.

import { complain } from "../notice.js";
import { busyWith } from "../page.js";
import { address, linkTo, request, visit } from "./host.js";

const KEEP_DOWNLOAD_MS = 60_000;

async function download(link) {
  link.ariaBusy = true;
  const response = await request(link.getAttribute("href"));
  link.ariaBusy = null;
  if (!response.ok) return complain((await response.json()).problems);
  const name = response.headers.get("content-disposition").split("''").at(-1);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

// Gives the link that was touched, if it leads somewhere within the app.
function linkOf(event) {
  const link = event.target.closest?.("a[href]");
  return link && /^(\/(?!\/)|\?|#(?!\/))/.test(link.getAttribute("href")) ? link : null;
}

function followed(click) {
  const link = linkOf(click);
  if (!link || click.button > 1) return;
  const to = link.getAttribute("href");
  const inNewTab = click.button === 1 || click.ctrlKey || click.metaKey || click.shiftKey || link.target === "_blank";
  if (to.startsWith("#")) {
    const target = document.getElementById(to.slice(1));
    target?.setAttribute("tabindex", "-1");
    target?.focus();
  } else if (link.hasAttribute("download")) {
    if (!link.ariaBusy) busyWith(download(link));
  } else if (inNewTab) {
    open(linkTo(to));
  } else if (new URL(to, address()).pathname !== address().pathname) {
    busyWith(visit(to));
  } else {
    return; // The page scripts follow a link within the page.
  }
  click.preventDefault();
  click.stopPropagation();
}

for (const type of ["click", "auxclick"]) addEventListener(type, followed, { capture: true });

// The browser's menu offers to copy or open a link, and reads its address as the menu opens.
addEventListener("contextmenu", (event) => {
  const link = linkOf(event);
  const to = link?.getAttribute("href");
  if (!link || to.startsWith("#")) return;
  if (link.hasAttribute("download")) return event.preventDefault();
  link.setAttribute("href", linkTo(to));
  setTimeout(() => link.setAttribute("href", to));
});
