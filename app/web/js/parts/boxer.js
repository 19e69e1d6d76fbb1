// Takes characters from any picture, such as an old letter: box one, say which it is, and go on.
// Only the boxed part is sent.

import { formWith, patiently, samplesPath } from "../core/api.js";
import { clamp, h, hanziTag, inked } from "../core/dom.js";
import { editHand } from "../core/hand.js";
import { explain, t } from "../core/language.js";
import { state } from "../core/state.js";
import { choice, field, form, submit, textInput } from "./controls.js";
import { openDialog } from "./dialog.js";
import { toast } from "./messages.js";
import { sampleTile } from "./sample-grid.js";
import { decodedImage, zoomable } from "./zoom.js";

const LEAST_SIDE = 8; // in the picture's pixels; anything smaller was a tap
const MOST_SIDE = 896; // of what is sent: four times what the reader keeps
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function crop(image, { x, y, width, height }) {
  const scale = Math.min(1, MOST_SIDE / Math.max(width, height));
  const canvas = h("canvas", { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(image, x, y, width, height, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

/** The picture, with a box that a drag or the arrow keys set. `box` is in the picture's own pixels. */
function selector(image, onBoxed) {
  const { naturalWidth: wide, naturalHeight: tall } = image;
  const frame = h("div.frame", { hidden: true });
  const stage = h(
    "div.stage",
    { tabindex: 0, role: "application", "aria-label": t("box.keys") },
    image,
    frame,
  );
  const selection = { stage, frame, box: null };
  let anchor = null;

  function set(x, y, width, height) {
    [width, height] = [clamp(width, 1, wide), clamp(height, 1, tall)];
    [x, y] = [clamp(x, 0, wide - width), clamp(y, 0, tall - height)];
    frame.hidden = Math.min(width, height) < LEAST_SIDE;
    selection.box = frame.hidden ? null : { x, y, width, height };
    const shares = { left: x / wide, top: y / tall, width: width / wide, height: height / tall };
    for (const [side, share] of Object.entries(shares)) frame.style[side] = `${share * 100}%`;
  }

  function place({ clientX, clientY }) {
    const { left, top, width, height } = image.getBoundingClientRect();
    return [clamp((clientX - left) / width, 0, 1) * wide, clamp((clientY - top) / height, 0, 1) * tall];
  }

  stage.onpointerdown = (event) => {
    if (event.button !== 0 || (event.pointerType !== "mouse" && stage.classList.contains("moving"))) return;
    anchor = place(event);
    stage.setPointerCapture(event.pointerId);
  };
  stage.onpointermove = (event) => {
    if (!anchor) return;
    const [x, y] = place(event);
    set(Math.min(x, anchor[0]), Math.min(y, anchor[1]), Math.abs(x - anchor[0]), Math.abs(y - anchor[1]));
  };
  stage.onpointerup = stage.onpointercancel = () => {
    if (anchor && selection.box) onBoxed();
    anchor = null;
  };
  stage.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const { x, y, width, height } = selection.box ?? { x: 0, y: 0, width: wide / 10, height: wide / 10 };
    const [dx, dy] = ARROWS[event.key].map((way) => (way * Math.max(width, height)) / 10);
    if (event.shiftKey) set(x, y, Math.max(LEAST_SIDE, width + dx), Math.max(LEAST_SIDE, height + dy));
    else set(x + dx, y + dy, width, height);
    frame.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  return selection;
}

function boxer(image) {
  const input = textInput({ lang: hanziTag(), required: true });
  const selection = selector(image, () => input.focus({ preventScroll: true }));
  const { stage, frame } = selection;
  const { viewport, zoomer } = zoomable(stage);
  const taken = h("div.taken");
  const { entry } = state;
  let sending = Promise.resolve();

  async function send(char, box) {
    const form = formWith("file", await crop(image, box), "box.png");
    const sample = await patiently(() => editHand("POST", samplesPath(char), { entry, form }));
    taken.prepend(sampleTile(sample));
    toast(
      sample.usable ? t("box.added", { char }) : t("box.doubted", { char, why: t(`doubt.${sample.doubt}`) }),
    );
  }

  /** Frees the box and the field at once, for the next character, and sends this one in its turn. */
  function add() {
    const [char, ...more] = inked(input.value);
    const { box } = selection;
    if (!box) return toast(t("box.needBox"), "bad");
    if (!char || more.length) return toast(t("box.needOne"), "bad");
    const used = stage.appendChild(frame.cloneNode());
    used.classList.add("used");
    frame.hidden = true;
    selection.box = null;
    input.value = "";
    sending = sending
      .then(() => send(char, box))
      .catch((error) => {
        used.remove();
        toast(t("refused", { char, why: explain(error) }), "bad");
      });
  }

  const modes = [
    [false, t("box.draw")],
    [true, t("box.move")],
  ];
  const finger = choice(t("box.finger"), modes, false, (moving) => stage.classList.toggle("moving", moving));
  return [
    h("p.hint", t("box.how")),
    h("div.box-tools", zoomer, h("div.touch-only", finger)),
    viewport,
    form("inline", add, field(t("box.which"), input), submit(t("box.add"))),
    taken,
  ];
}

export async function boxCharacters(file) {
  const image = await decodedImage(file, file.name);
  if (!image) return toast(t("box.cannotShow"), "bad");
  const draw = ({ signal }) => {
    signal.addEventListener("abort", image.release);
    return boxer(image);
  };
  openDialog(t("box.title"), draw, "wide");
}
