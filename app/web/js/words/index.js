// All the page's words. Each key has [English, simplified Chinese]; app/routes/words.py converts the latter
// for traditional readers. `{n}` is a value, and `{n|page|pages}` a word that agrees with it.

import building from "./building.js";
import collecting from "./collecting.js";
import common from "./common.js";
import letter from "./letter.js";
import mending from "./mending.js";
import pages from "./pages.js";
import problems from "./problems.js";
import reviewing from "./reviewing.js";
import start from "./start.js";
import take from "./take.js";

export default {
  ...common,
  ...start,
  ...collecting,
  ...pages,
  ...reviewing,
  ...building,
  ...letter,
  ...mending,
  ...take,
  ...problems,
};
