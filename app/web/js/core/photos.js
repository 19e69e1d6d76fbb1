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

/** `page` is from an upload's answer. */
export async function keepPhoto(entry, { id, marks }, file) {
  // As bytes, since WebKit does not store a File in a private window.
  const photo = { marks, name: file.name, type: file.type, bytes: await file.arrayBuffer() };
  const key = keyOf(entry, id);
  await inStore("readwrite", (store) => store.put(photo, key)).catch(() => unkept.set(key, photo));
}

/** Resolves to {marks, file}, or to nothing if this browser has no photo of the page. */
export async function photoOf(entry, pageId) {
  const key = keyOf(entry, pageId);
  const photo = unkept.get(key) ?? (await inStore("readonly", (store) => store.get(key)).catch(() => null));
  return photo && { marks: photo.marks, file: new File([photo.bytes], photo.name, { type: photo.type }) };
}

/** One page's, or all of a hand's. */
export async function forgetPhotos(entry, pageId = "") {
  const prefix = keyOf(entry, pageId);
  for (const key of unkept.keys()) if (key.startsWith(prefix)) unkept.delete(key);
  await inStore("readwrite", (store) => store.delete(IDBKeyRange.bound(prefix, `${prefix}\uffff`))).catch(
    () => {},
  );
}
