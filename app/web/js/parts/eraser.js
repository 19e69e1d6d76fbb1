// Rubs a speck out of a sample.

import { clamp, h } from "../core/dom.js";
import { editHand } from "../core/hand.js";
import { t } from "../core/language.js";
import { samplePicture } from "../core/pictures.js";
import { button, slider } from "./controls.js";
import { openDialog } from "./dialog.js";
import { toast } from "./messages.js";

const SIDE = 768; // of the canvas, in pixels
const MOST_SPOTS = 5000; // as in app/schemas.py

export function eraseSpecks(sample) {
  openDialog(t("erase.title", { char: sample.char }), ({ close }) => {
    const canvas = h("canvas", { width: SIDE, height: SIDE, role: "img", "aria-label": t("erase.text") });
    const pen = canvas.getContext("2d");
    const rubs = []; // each a list of [x, y, radius], as shares of the side
    let radius = 0.025;

    function dab([x, y, size]) {
      pen.fillStyle = "#fff";
      pen.beginPath();
      pen.arc(x * SIDE, y * SIDE, size * SIDE, 0, 2 * Math.PI);
      pen.fill();
    }
    function rubTo({ offsetX, offsetY }) {
      const [x, y] = [offsetX, offsetY].map((pixels) => clamp(pixels / canvas.clientWidth, 0, 1));
      const rub = rubs.at(-1);
      const [fromX, fromY] = rub.at(-1) ?? [x, y];
      const steps = rub.length ? Math.floor((2 * Math.hypot(x - fromX, y - fromY)) / radius) : 1;
      for (let step = 1; step <= steps && rubs.flat().length < MOST_SPOTS; step += 1) {
        rub.push([fromX + ((x - fromX) * step) / steps, fromY + ((y - fromY) * step) / steps, radius]);
        dab(rub.at(-1));
      }
    }
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      rubs.push([]);
      rubTo(event);
    });
    canvas.addEventListener(
      "pointermove",
      (event) => canvas.hasPointerCapture(event.pointerId) && rubTo(event),
    );

    function undo() {
      rubs.pop();
      pen.clearRect(0, 0, SIDE, SIDE);
      rubs.flat().forEach(dab);
    }
    async function save() {
      if (!rubs.flat().length) return toast(t("problem.nothing_erased"), "bad");
      const spots = rubs.flat().map((spot) => spot.map((share) => Number(share.toFixed(4))));
      await editHand("POST", `/samples/${sample.id}/erase`, { json: { spots } });
      close();
      toast(t("erase.done"));
    }
    return [
      h("p.hint", t("erase.text")),
      h("div.eraser", samplePicture(sample), canvas),
      slider(
        t("erase.size"),
        { min: 0.01, max: 0.08, step: 0.005, value: radius },
        (size) => (radius = size),
      ),
      h(
        "div.actions",
        button(t("erase.save"), save, "primary"),
        button(t("mend.undo"), undo, "plain", "undo"),
      ),
    ];
  });
}
