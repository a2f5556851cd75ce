// The data folder as the browser keeps it: each file in blocks, and a listing of them all with a stamp.
// A save is one transaction, and counts only if the stamp is still the one that its writer last read.
// So any number of tabs and workers may share the folder with no lock that a sleeping tab could hold.

export const SITE = new URL("../../..", import.meta.url);
// Several sites may share one origin, and each has its own battles.
export const NAME = `rearguard ${SITE.pathname}`;
export const BLOCK_BYTES = 16384;
export const changes = new BroadcastChannel(NAME);
export const EMPTY_STAMP = "empty";

const EMPTY = { stamp: EMPTY_STAMP, files: new Map() };

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

// Each transaction has its own connection, because Safari closes them while a page sleeps.
async function inTransaction(store, mode, work) {
  const opening = indexedDB.open(NAME, 1);
  opening.onupgradeneeded = () => ["folder", "pages"].forEach((name) => opening.result.createObjectStore(name));
  const database = await result(opening);
  try {
    const durability = store === "folder" ? "strict" : "relaxed";
    const transaction = database.transaction(store, mode, { durability });
    const finished = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("The browser gave up on the save."));
    });
    const working = work(transaction.objectStore(store));
    // Half of a save must not be committed. A failed request has aborted the transaction already.
    working.catch(() => transaction.error || transaction.abort());
    const [answer] = await Promise.all([working, finished]);
    return answer;
  } finally {
    database.close();
  }
}

const listingIn = async (store) => (await result(store.get("listing"))) ?? EMPTY;
const blocksFrom = (name, first) => IDBKeyRange.bound([name, first], [name, Infinity]);

export const storedStamp = async () => (await inTransaction("folder", "readonly", listingIn)).stamp;

// Gives the listing, and the bytes of each file that is not as it was in the listing `known`.
export function readSince(known) {
  return inTransaction("folder", "readonly", async (store) => {
    const listing = await listingIn(store);
    const changed = new Map();
    for (const [name, { stamp, size }] of listing.files) {
      if (known?.files.get(name)?.stamp === stamp) continue;
      const bytes = new Uint8Array(size);
      const blocks = await result(store.getAll(blocksFrom(name, 0)));
      blocks.forEach((block, index) => bytes.set(block, index * BLOCK_BYTES));
      changed.set(name, bytes);
    }
    return { listing, changed };
  });
}

// `changed` gives each file's size and its new blocks by index, or null for one that was deleted.
// The answer is the new listing, or null if someone else has saved since `known`.
export async function save(known, changed) {
  const stamp = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const listing = await inTransaction("folder", "readwrite", async (store) => {
    if ((await listingIn(store)).stamp !== known.stamp) return null;
    const files = new Map(known.files);
    for (const [name, file] of changed) {
      store.delete(blocksFrom(name, file ? Math.ceil(file.size / BLOCK_BYTES) : 0));
      for (const [index, block] of file?.blocks ?? []) store.put(block, [name, index]);
      if (file) files.set(name, { stamp, size: file.size });
      else files.delete(name);
    }
    store.put({ stamp, files }, "listing");
    return { stamp, files };
  });
  if (listing) changes.postMessage(stamp);
  return listing;
}

// The last page that was drawn is kept too, to show while Python starts.
export const keepPage = (page) => inTransaction("pages", "readwrite", (store) => result(store.put(page, "last")));
export const lastPage = () => inTransaction("pages", "readonly", (store) => result(store.get("last")));
