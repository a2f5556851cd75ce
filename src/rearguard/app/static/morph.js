// Makes the page match a fresh copy of it, touching only what differs, so that focus, scrolling,
// open dialogs and half-typed forms survive a change made on another phone.
// What is inside an element marked data-unmanaged belongs to a script, and is left alone.

const kind = (node) => node.nodeName + (node.getAttribute?.("id") ?? "") + (node.dataset?.key ?? node.dataset?.unit ?? "");

// What the browser or the player sets, and the server knows nothing of.
const belongsToPlayer = (element, name) =>
  ["open", "style", "aria-busy", "tabindex"].includes(name) || (name === "viewBox" && element.matches(".board > svg"));

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.isEqualNode(fresh)) return;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !belongsToPlayer(old, name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !belongsToPlayer(old, name)) old.setAttribute(name, value);
  }
  if (!old.hasAttribute("data-unmanaged")) morphChildren(old, fresh);
}

export function morphChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  const waiting = new Map();
  for (const node of old.childNodes) {
    if (!waiting.has(kind(node))) waiting.set(kind(node), []);
    waiting.get(kind(node)).push(node);
  }
  const matches = wanted.map((node) => waiting.get(kind(node))?.shift());
  for (const leftOver of waiting.values()) leftOver.forEach((node) => node.remove());
  let next = old.firstChild;
  wanted.forEach((node, index) => {
    const match = matches[index];
    if (match === next) next = next.nextSibling;
    else old.insertBefore(match ?? node, next);
    if (match) morph(match, node);
  });
}
