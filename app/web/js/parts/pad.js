// A square to write one character in, with a stylus, a finger or a mouse.
// A stroke is a list of [x, y, pressure], each from 0 to 1, with the writing box as the unit.

import { clamp, h } from "../core/dom.js";

const MARGIN = 0.1; // of the box on each side, for strokes that run over; write.css draws the box to match
const PIXELS = 1080;
// As in foundry/intake/pen.py, so that the ink here is the ink in the font.
const WIDTH = 8 / 192;
const USUAL_PRESSURE = 0.5;
const PRESSURE_SHARE = 0.55;

const LEAST_STEP = 0.004; // between recorded points
const PALM_PIXELS = 100; // a contact wider than this is no fingertip
const RESTING = 0.03; // a touch that has moved less than this may be the side of a hand
const PALM_LEAD_MS = 700; // how long before the stylus the hand may land
const MOST_STROKES = 200;
const MOST_POINTS = 20_000;

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const rounded = (value) => Math.round(value * 1e4) / 1e4;

export class Pad {
  strokes = [];
  stylusOnly = false;
  #live = null; // the stroke under way: {pointer, points}
  #lastTouch = null;

  /** `onChange()` follows each finished stroke, undo and clearing; `onStylus()` follows a stylus's first touch. */
  constructor(label, onChange, onStylus) {
    this.canvas = h("canvas", { width: PIXELS, height: PIXELS, role: "img", "aria-label": label });
    this.element = h("div.pad", this.canvas);
    Object.assign(this, { onChange, onStylus, ink: this.canvas.getContext("2d") });
    const scale = PIXELS / (1 + 2 * MARGIN);
    this.ink.setTransform(scale, 0, 0, scale, MARGIN * scale, MARGIN * scale);
    Object.assign(this.ink, { lineCap: "round", strokeStyle: "#1f1b16" });
    const listen = (type, handler) => this.canvas.addEventListener(type, handler, { passive: false });
    listen("pointerdown", (event) => this.#begin(event));
    listen("pointermove", (event) => this.#extend(event));
    listen("pointerup", (event) => this.#end(event, true));
    listen("pointercancel", (event) => this.#end(event, false));
    // Otherwise iPadOS takes quick strokes for a double tap, and Android a slow one for a long press.
    for (const type of ["touchstart", "contextmenu"]) listen(type, (event) => event.preventDefault());
  }

  set(strokes) {
    this.strokes = strokes;
    this.#live = null;
    this.#redraw();
    this.onChange();
  }

  undo() {
    this.set(this.strokes.slice(0, -1));
  }

  #begin(event) {
    if (event.button !== 0 || this.#isPalm(event) || this.strokes.length >= MOST_STROKES) return;
    event.preventDefault();
    if (event.pointerType === "pen") {
      const touch = this.#lastTouch;
      if (touch && event.timeStamp - touch.ended < PALM_LEAD_MS) {
        this.strokes = this.strokes.filter((stroke) => stroke !== touch.points);
      }
      if (!this.stylusOnly) this.onStylus();
      this.stylusOnly = true;
    }
    this.canvas.setPointerCapture(event.pointerId);
    const room = MOST_POINTS - this.strokes.flat().length;
    this.#live = { pointer: event, points: [this.#point(event)], room };
    this.#redraw();
  }

  #isPalm(event) {
    if (event.pointerType !== "touch") return false;
    if (this.stylusOnly || Math.max(event.width, event.height) > PALM_PIXELS) return true;
    if (!this.#live) return false;
    // Of two touches, the writer is the one that moves or, failing that, the smaller.
    const { pointer, points } = this.#live;
    return points.some((point) => distance(point, points[0]) > RESTING) || event.width > pointer.width;
  }

  #extend(event) {
    if (event.pointerId !== this.#live?.pointer.pointerId) return;
    if (event.pointerType === "touch" && event.width > PALM_PIXELS) return this.#end(event, false);
    const { points, room } = this.#live;
    const finer = event.getCoalescedEvents?.(); // missing over plain http
    for (const point of (finer?.length ? finer : [event]).map((move) => this.#point(move))) {
      if (points.length >= room || distance(point, points.at(-1)) < LEAST_STEP) continue;
      this.#line(points.at(-1), point);
      points.push(point);
    }
  }

  #end(event, kept) {
    if (event.pointerId !== this.#live?.pointer.pointerId) return;
    const { points, room } = this.#live;
    if (event.pointerType === "touch") this.#lastTouch = { points, ended: event.timeStamp };
    this.set(kept && room > 0 ? [...this.strokes, points] : this.strokes);
  }

  #point(event) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const place = (share) => rounded(clamp(share, 0, 1) * (1 + 2 * MARGIN) - MARGIN);
    // Only a stylus measures pressure; touch screens report anything from 0 to 1.
    const pressure = event.pointerType === "pen" && event.pressure > 0 ? event.pressure : USUAL_PRESSURE;
    return [place((event.clientX - left) / width), place((event.clientY - top) / height), rounded(pressure)];
  }

  #line(from, to) {
    const { ink } = this;
    ink.lineWidth = WIDTH * (1 + PRESSURE_SHARE * ((from[2] + to[2]) / 2 / USUAL_PRESSURE - 1));
    ink.beginPath();
    ink.moveTo(from[0], from[1]);
    ink.lineTo(to[0] + 1e-4, to[1]); // a line of no length would leave no dot
    ink.stroke();
  }

  #redraw() {
    this.ink.clearRect(-1, -1, 3, 3);
    for (const points of [...this.strokes, this.#live?.points ?? []]) {
      points.forEach((point, index) => this.#line(points[index - 1] ?? point, point));
    }
  }
}
