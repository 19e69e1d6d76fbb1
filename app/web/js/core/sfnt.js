// Reads from a TrueType file what a browser will not tell: which characters it has, and its family names.

const WINDOWS = 3;
const FAMILY = 1;

const offsets = (count, first, size) => Array.from({ length: count }, (_, index) => first + index * size);

function table(font, tag) {
  const tagAt = (at) => String.fromCharCode(...new Uint8Array(font.buffer, at, 4));
  return font.getUint32(offsets(font.getUint16(4), 12, 16).find((at) => tagAt(at) === tag) + 8);
}

function* format4(font, at) {
  const size = font.getUint16(at + 6);
  for (const end of offsets(size / 2, at + 14, 2)) {
    const [first, delta, jump] = [1, 2, 3].map((array) => font.getUint16(end + 2 + array * size));
    for (let code = first; code <= Math.min(font.getUint16(end), 0xfffe); code += 1) {
      const listed = jump ? font.getUint16(end + 2 + 3 * size + jump + 2 * (code - first)) : code;
      if (listed && (listed + delta) & 0xffff) yield code;
    }
  }
}

function* format12(font, at) {
  for (const group of offsets(font.getUint32(at + 12), at + 16, 12)) {
    for (let code = font.getUint32(group); code <= font.getUint32(group + 4); code += 1) yield code;
  }
}

export function charactersOf(buffer) {
  const font = new DataView(buffer);
  const cmap = table(font, "cmap");
  const characters = new Set();
  for (const record of offsets(font.getUint16(cmap + 2), cmap + 4, 8)) {
    const at = cmap + font.getUint32(record + 4);
    const read = font.getUint16(record) === WINDOWS && { 4: format4, 12: format12 }[font.getUint16(at)];
    for (const code of read ? read(font, at) : []) characters.add(String.fromCodePoint(code));
  }
  return characters;
}

export function familyNamesOf(buffer) {
  const font = new DataView(buffer);
  const name = table(font, "name");
  const names = offsets(font.getUint16(name + 2), name + 6, 12)
    .filter((at) => font.getUint16(at) === WINDOWS && font.getUint16(at + 6) === FAMILY)
    .map((at) => {
      const start = name + font.getUint16(name + 4) + font.getUint16(at + 10);
      return new TextDecoder("utf-16be").decode(new Uint8Array(buffer, start, font.getUint16(at + 8)));
    });
  return [...new Set(names)];
}
