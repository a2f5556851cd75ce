// What links, buttons and forms do. The server writes each one's request into its attributes:
//   data-post, data-method   where it goes, and how if not by POST
//   data-body                JSON, to which a form adds its fields by their dotted names (%2E is a dot within a key)
//   data-then                the address to show afterwards; {id} stands for that key of the answer
//   data-confirm             a question to ask first
//   data-tells, data-says    afterwards, show the log's new line, or these words
//   data-at-once             a form that sends a field whenever it changes
//   data-changes-only        a form that leaves out what was not changed, so as not to undo another phone's edit

import { address, request, storageKey, visit } from "./host.js";
import { asMeant } from "./meaning.js";
import { complain, DOUBLE_TAP_MS, say, tell } from "./notice.js";
import { answerOf, keepRefusal, send } from "./outbox.js";
import { busyWith, go, changeView, refresh } from "./page.js";

const TYPING_MS = 150;
const DOUBLE_TAP_PIXELS = 24;

function changed(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex !== Math.max([...field.options].findIndex((one) => one.defaultSelected), 0);
  return field.value !== field.defaultValue;
}

function withFields(body, fields) {
  for (const field of fields) {
    const keys = field.name.split(".").map(decodeURIComponent);
    const holder = keys.slice(0, -1).reduce((parent, key) => (parent[key] ??= Object.create(null)), body);
    holder[keys.at(-1)] = field.type === "checkbox" ? field.checked : field.value.trim() || null;
  }
  return body;
}

const onThisPage = (to) => new URL(to, address()).pathname === address().pathname;

// What a file's reader guessed or left out is carried over from the page where the file was dropped.
export function showCarriedNotes() {
  tell(swapNotes("") ?? "");
}

// Keeps these notes for the next page, and gives those that were kept. A browser that refuses storage carries none.
function swapNotes(notes) {
  try {
    const kept = sessionStorage.getItem(storageKey("notes"));
    sessionStorage.setItem(storageKey("notes"), notes);
    return kept;
  } catch {
    return null;
  }
}

// A slip in a form is shown beside its field. A tap that was too late, or had to wait, may have nobody looking.
function explain(source, { status, data, tap, late }, refused) {
  const form = source.closest("form");
  if (!data.problems || (!late && refused?.(data))) return;
  const atHand = !late && status === 422 && source.isConnected;
  if (tap && !atHand) keepRefusal(tap, data.problems);
  else complain(data.problems, form);
}

async function conclude(source, answer, refused) {
  const { ok, data } = answer;
  const form = source.closest("form");
  if (!ok) {
    explain(source, answer, refused);
    return refresh();
  }
  form?.querySelector(".problems")?.replaceChildren();
  const dialog = source.closest("[data-stays-open]") ? null : source.closest("dialog");
  if (dialog) changeView({ dialog: null }, { later: true });
  const then = source.dataset.then?.replace(/\{(\w+)\}/g, (_, key) => encodeURIComponent(data[key]));
  const notes = (data.notes ?? []).join("\n");
  if (then && !onThisPage(then)) {
    swapNotes(notes);
    await visit(then); // Busy until this page is gone, so that a second tap begins no second battle.
    return showCarriedNotes();
  }
  dialog?.close();
  if (!form?.hasAttribute("data-at-once")) form?.reset();
  // Read now, for the redrawing changes it; shown after, so that the words never run ahead of the page.
  const news = source.hasAttribute("data-tells") ? (data.news ?? data.text) : source.dataset.says;
  await (then ? go(then) : refresh());
  if (notes) tell(notes, form?.closest("dialog[open]") && form);
  else if (news) say(news);
}

// What the player would call this tap: the words on its button, and the unit that it is about.
function labelOf(source, body) {
  const button = source.matches("form") ? source.querySelector("button:not([type])") : source.closest("button");
  const words = button?.getAttribute("aria-label") || button?.innerText.trim().split("\n")[0] || body.kind?.replaceAll("-", " ") || "a change";
  return typeof body.unit === "string" && !words.includes(body.unit) ? `${words} (${body.unit})` : words;
}

// `refused` may deal with a refusal itself, and then returns true.
export function act(source, body, refused) {
  const { method = "POST", post } = source.dataset;
  const tap = send(method, post, asMeant(post, body), labelOf(source, body)).then((answer) => conclude(source, answer, refused));
  source.ariaBusy = true;
  return busyWith(tap).finally(() => (source.ariaBusy = null));
}

const bodyOf = (source) => JSON.parse(source.dataset.body ?? "{}");

// A file picker cannot choose from two folders, so files that lack a companion wait here for it.
const incomplete = new WeakMap();

// Each upload waits for the one before it, whose answer says whether its files are still needed.
let uploads = Promise.resolve();
function upload(form, [...chosen]) {
  const next = () => sendFiles(form, chosen, form.dataset.post);
  uploads = uploads.then(next, next);
}

async function sendFiles(form, chosen, url) {
  const files = [...(incomplete.get(form) ?? []), ...chosen];
  const body = new FormData();
  for (const file of files) body.append("files", file);
  form.ariaBusy = true;
  const answer = await request(url, { method: "POST", body }).then(answerOf, () => ({
    data: { problems: [{ text: "The file could not be sent. It may be too large, or Rearguard has stopped." }] },
  }));
  form.ariaBusy = null;
  form.reset();
  const { question, if_agreed, problems = [] } = answer.data;
  if (question && confirm(question)) {
    // An upload's body is its files, so what the player agrees to goes into its query.
    incomplete.delete(form);
    return sendFiles(form, files, `${url}${url.includes("?") ? "&" : "?"}${new URLSearchParams(if_agreed)}`);
  }
  const missing = problems.map((problem) => problem.missing).filter(Boolean);
  incomplete.set(form, missing.length ? files : []);
  if (missing.length) tell(`It needs ${missing.join(" and ")} too. Choose or drop that now.`, form);
  else if (!question) await conclude(form, answer);
}

// It begins something on another page, which a second tap would begin twice.
const isLeaving = (source) => source.ariaBusy && source.dataset.then && !onThisPage(source.dataset.then);

// A quick second tap on a pip is a second attack. On a button that tells of its result or moves on, it is a slip,
// even where the page has been redrawn between the two and something else now lies under the finger.
let lastTap = null;
addEventListener(
  "click",
  (click) => {
    const { target, clientX, clientY, timeStamp } = click;
    const control = target.closest("button");
    const near = lastTap && click.detail > 0 && Math.hypot(clientX - lastTap.clientX, clientY - lastTap.clientY) < DOUBLE_TAP_PIXELS;
    if (lastTap && timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS && (near || control === lastTap.control)) {
      click.preventDefault();
      return click.stopImmediatePropagation();
    }
    const once = control?.matches("[data-post]:is([data-then], [data-tells]), form[data-post] button:not([type])");
    lastTap = once ? { control, clientX, clientY, timeStamp } : null;
  },
  { capture: true },
);

addEventListener("click", (click) => {
  const target = click.target;
  if (target.matches("dialog")) return target.close();
  const control = target.closest("a[href], button");
  if (!control || click.defaultPrevented) return;
  if (control.matches("a")) {
    const plain = !(click.ctrlKey || click.metaKey || click.shiftKey || control.hasAttribute("download"));
    const to = control.getAttribute("href");
    if (!plain || !onThisPage(to) || to.startsWith("#")) return;
    click.preventDefault();
    const moves = control.hasAttribute("data-moves");
    go(to, { remember: moves }).then(() => moves && scrollTo(0, 0));
  } else if (control.hasAttribute("data-closes")) {
    control.closest("dialog").close();
  } else if (control.dataset.post && (!control.dataset.confirm || confirm(control.dataset.confirm))) {
    if (!isLeaving(control)) act(control, bodyOf(control));
  }
});

addEventListener("close", () => changeView({ dialog: null, card: null }), { capture: true });

// A form that posts nowhere changes what is looked at.
function submit(form, fields) {
  if (form.dataset.post) act(form, withFields(bodyOf(form), fields));
  else changeView(withFields({}, fields));
}

addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (isLeaving(form) || form.hasAttribute("data-at-once")) return;
  const all = !form.hasAttribute("data-changes-only");
  submit(form, [...form.elements].filter((field) => field.name && (all || changed(field))));
});

addEventListener("change", ({ target }) => {
  if (target.type === "file") upload(target.form, target.files);
  else if (target.form?.hasAttribute("data-at-once")) submit(target.form, [target]);
});

// Each field has a timer of its own, so that going on to the next one does not drop what was typed.
const typing = new WeakMap();
addEventListener("input", ({ target }) => {
  if (target.type !== "search") return;
  clearTimeout(typing.get(target));
  typing.set(target, setTimeout(() => target.form.requestSubmit(), TYPING_MS));
});

// A file may be dropped on a drop zone, or anywhere on a page or dialog that has one.
const dropZone = ({ target }) =>
  target.closest(".drop") ?? (document.querySelector("dialog[open]") ?? document).querySelector(".drop");

addEventListener("dragover", (drag) => drag.preventDefault());
addEventListener("drop", (drop) => {
  drop.preventDefault();
  const zone = dropZone(drop);
  if (zone?.offsetParent && drop.dataTransfer.files.length) upload(zone.form, drop.dataTransfer.files);
});

addEventListener("keydown", (key) => {
  if (key.key.toLowerCase() !== "z" || !(key.ctrlKey || key.metaKey) || key.target.matches("input, textarea")) return;
  key.preventDefault();
  document.getElementById(key.shiftKey ? "redo" : "undo")?.click();
});
