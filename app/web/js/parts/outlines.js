// Pictures of a glyph's outline, and of the strokes that a sample lends.

const SVG = "http://www.w3.org/2000/svg";
const EM_TOP = 880;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** A contour is the control points of a closed quadratic B-spline, with y up. */
function pathOf(contour) {
  const point = (at) => [contour[at % contour.length], EM_TOP - contour[(at + 1) % contour.length]];
  const between = (at) => point(at).map((value, axis) => (value + point(at + 2)[axis]) / 2);
  let path = `M${between(contour.length - 2)}`;
  for (let at = 0; at < contour.length; at += 2) path += `Q${point(at)} ${between(at)}`;
  return `${path}Z`;
}

/** One form of a glyph, in its em square. */
export const outline = ({ contours }) =>
  shape(
    "svg",
    { class: "outline", viewBox: "0 0 1000 1000", "aria-hidden": true },
    shape("path", { d: contours.map(pathOf).join("") }),
  );

/** A donor's standard strokes, with the lent ones marked. */
export const lentStrokes = (lines, strokes) =>
  shape(
    "svg",
    { class: "lent", viewBox: "0 0 1000 1000", "aria-hidden": true },
    ...lines.map((points, at) => shape("polyline", { points, class: strokes.includes(at) ? "given" : "" })),
  );
