// Which hand this tab shows. Each entry of its history names one, so a reload or Back never opens another.

import { entries } from "./keyring.js";
import { state } from "./state.js";

/** Ties the present entry of the history to the open hand, or to none. */
export const bindTab = (address) => history.replaceState({ hand: state.entry?.id ?? null }, "", address);

/** The id of the hand to show, or null. An entry that a link has just made stays with the open hand. */
export const tabsHand = () => (history.state ? history.state.hand : (state.entry?.id ?? null));

// A new tab takes the browser's only hand. Among several, the user chooses.
if (!history.state && entries().length === 1) history.replaceState({ hand: entries()[0].id }, "");
