// Photos of free pages, and where each sample stands on them. The server keeps neither, so they are kept here.

const STORE = "photos";
const unkept = new Map(); // where the browser refuses, as in some private windows, they last as long as the tab

const keyOf = (entry, pageId) => `${entry.id}.${pageId}`;

/** Resolves to the result of the request that `ask(store)` makes, once it is committed. */
function inStore(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("handfont", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = reject;
    opening.onsuccess = () => resolve(opening.result);
  }).then(
    (database) =>
      new Promise((resolve, reject) => {
        const transaction = database.transaction(STORE, mode);
        const request = ask(transaction.objectStore(STORE));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = reject;
        database.close();
      }),
  );
}

/** `page` is from an upload's answer. `file` is null for a page out of a PDF or a ZIP. */
export async function keepPhoto(entry, { id, name, marks }, file) {
  const photo = { name, marks, file };
  await inStore("readwrite", (store) => store.put(photo, keyOf(entry, id))).catch(() =>
    unkept.set(keyOf(entry, id), photo),
  );
}

/** Resolves to {name, marks, file}, or to undefined if the page was sent from another browser. */
export async function photoOf(entry, pageId) {
  const key = keyOf(entry, pageId);
  return unkept.get(key) ?? inStore("readonly", (store) => store.get(key)).catch(() => undefined);
}

/** One page's, or all of a hand's. */
export async function forgetPhotos(entry, pageId = "") {
  const prefix = keyOf(entry, pageId);
  for (const key of unkept.keys()) if (key.startsWith(prefix)) unkept.delete(key);
  await inStore("readwrite", (store) => store.delete(IDBKeyRange.bound(prefix, `${prefix}\uffff`))).catch(
    () => {},
  );
}
