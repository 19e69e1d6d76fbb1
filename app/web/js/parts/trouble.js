// What stands between the user's writing and the server, in a sentence.

import { explain, t } from "../core/language.js";
import { unsent } from "../core/outbox.js";
import { state } from "../core/state.js";
import { keepsNothing } from "../core/storage.js";

/** Empty when all is well. */
export function troubleText() {
  if (!state.online)
    return t("offline") + (unsent().length ? t("offline.unsent", { n: unsent().length }) : "");
  if (state.refused) return t("refused", { char: state.refused.char, why: explain(state.refused.error) });
  return keepsNothing() && state.entry ? t("keepsNothing") : "";
}
