// Writes names on the map, the most important first, leaving out any that would overlap.

/** By the first word of a theme, as in the styles. @type {Record<string, string>} */
const THEME_COLORS = {
  Food: "#c2570c",
  Shopping: "#7b45b5",
  Health: "#c62f4b",
  Services: "#5a6675",
  Travel: "#1f6fc4",
  Culture: "#8a5a1c",
  Outdoors: "#2c7d3a",
};

/**
 * In order of importance: the scales between which a category is named, and how if not beside a dot.
 * @type {Map<string, [fromScale: number, toScale: number, font?: string, color?: string]>}
 */
const LABEL_STYLES = new Map([
  ["city", [0, 0.14, "700 16px", "#1c2b2e"]],
  ["town", [0, 0.2, "600 13px", "#1c2b2e"]],
  ["village", [0, 0.3, "12px", "#39484b"]],
  ["county", [0, 0.04, "600 11px", "#86689e"]],
  ["national_park", [0, 2, "italic 11px", "#2c6b36"]],
  ["airport", [0.014, 2]],
  ["lake", [0.014, 2, "italic 11px", "#2d6f94"]],
  ["peak", [0.014, 2]],
  ["lighthouse", [0.02, 2]],
  ["river", [0.06, 2, "italic 12px", "#2d6f94"]],
  ["university", [0.06, 2]],
  ["stadium", [0.08, 2]],
  ["bus_stop", [0.9, 2]],
  ["residence", [0.9, 2]],
]);

// biome-ignore lint/correctness/noUnusedVariables: the other files of the bundle use it.
class Labeller {
  /** @type {{ box: Bounds, placeId: number }[]} */
  #written = [];

  /** @param {Painter} painter @param {Drawing} drawing */
  constructor({ pen, view, roads }, drawing) {
    this.pen = pen;
    this.view = view;
    this.roads = roads;
    this.drawing = drawing;
  }

  write() {
    const { pen, view, drawing } = this;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineWidth = 3;
    const shown = drawing.places.filter(([, , category, x, y, isNotable]) => {
      const [fromScale, toScale] = LABEL_STYLES.get(category) ?? [isNotable ? 0.13 : 0.36, 2];
      return view.scale >= fromScale && view.scale <= toScale && view.shows([x, y]);
    });
    for (const category of LABEL_STYLES.keys()) {
      for (const place of shown) if (place[2] === category) this.#writePlace(place);
    }
    const others = shown.filter(([, , category]) => !LABEL_STYLES.has(category));
    for (const place of others) if (place[5]) this.#writePlace(place);
    this.#writeRoads();
    for (const place of others) if (!place[5]) this.#writePlace(place);
    if (view.scale < 0.03) {
      const [west, , east, south] = view.limits;
      this.#text(
        drawing.sea,
        "italic 16px",
        "#3f7fa3",
        view.left((west + east) / 2),
        view.top(south + 2500),
        0,
      );
    }
  }

  /** The place whose name or dot is at a pixel, or 0. @param {number} left @param {number} top */
  placeAt(left, top) {
    return (
      this.#written.find(
        ({ box, placeId }) => placeId && Labeller.#overlap(box, [left, top, left, top]),
      )?.placeId ?? 0
    );
  }

  /** @param {Drawing["places"][number]} place */
  #writePlace([id, name, category, x, y]) {
    const { pen, view } = this;
    const [left, top] = [view.left(x), view.top(y)];
    const [, , font, color] = LABEL_STYLES.get(category) ?? [];
    if (font && color) {
      const text = category === "county" ? name.toUpperCase() : name;
      // An area is large enough for its name to move aside.
      const shifts = category === "county" || category === "national_park" ? [0, 24, -24, 44] : [0];
      shifts.some((shift) => this.#text(text, font, color, left, top + shift, id));
      return;
    }
    const themeColor = THEME_COLORS[this.drawing.themes[category].split(" ")[0]];
    if (!this.#claim([left - 5, top - 5, left + 5, top + 5], id)) return;
    pen.beginPath();
    pen.arc(left, top, 4, 0, 2 * Math.PI);
    pen.strokeStyle = "#fff";
    pen.fillStyle = themeColor;
    pen.stroke();
    pen.fill();
    [14, -14].some((shift) => this.#text(name, "11px", themeColor, left, top + shift, id));
  }

  #writeRoads() {
    const { view } = this;
    /** Where each name has been written. @type {Map<string, number[][]>} */
    const named = new Map();
    for (const [kind, line, name, isOneWay] of this.roads) {
      if (view.scale < (kind === "highway" ? 0 : kind === "road" || kind === "trail" ? 0.05 : 0.24))
        continue;
      // From afar, a road's ends are too crowded for a name.
      const start = view.scale > 0.05 ? 0 : 2 * Math.floor(line.length / 4);
      for (let index = start; index + 3 < line.length; index += view.scale > 0.05 ? 4 : 60) {
        const [x, y, nextX, nextY] = line.slice(index, index + 4);
        const [left, top] = [view.left((x + nextX) / 2), view.top((y + nextY) / 2)];
        if (left < 0 || top < 0 || left > view.width || top > view.height) continue;
        const angle = Math.atan2(nextY - y, nextX - x);
        const earlier = named.get(name) ?? [];
        const isDue = name && earlier.every(([a, b]) => Math.hypot(a - left, b - top) > 380);
        if (isDue && this.#writeRoadName(kind, name, left, top, angle))
          named.set(name, [...earlier, [left, top]]);
        else if (isOneWay) this.#text("→", "12px", "#7d8890", left, top, 0, angle);
      }
    }
  }

  /** @param {string} kind @param {string} name @param {number} left @param {number} top @param {number} angle */
  #writeRoadName(kind, name, left, top, angle) {
    if (kind !== "highway")
      return this.#text(name, "11px", "#4b5557", left, top, 0, Math.atan(Math.tan(angle)));
    const { pen } = this;
    if (!this.#claim([left - 13, top - 9, left + 13, top + 9], 0)) return false;
    pen.beginPath();
    pen.roundRect(left - 12, top - 8, 24, 16, 4);
    pen.fillStyle = "#b8622a";
    pen.fill();
    pen.font = "700 11px system-ui, sans-serif";
    pen.fillStyle = "#fff";
    pen.fillText(name.replace(/\D/g, ""), left, top + 1);
    return true;
  }

  /**
   * Returns whether there was room.
   * @param {string} text @param {string} font @param {string} color @param {number} left @param {number} top @param {number} placeId
   */
  #text(text, font, color, left, top, placeId, angle = 0) {
    const { pen } = this;
    pen.font = `${font} system-ui, sans-serif`;
    const half = pen.measureText(text).width / 2;
    const [across, down] = [
      half * Math.abs(Math.cos(angle)) + 4,
      half * Math.abs(Math.sin(angle)) + 7,
    ];
    if (!this.#claim([left - across, top - down, left + across, top + down], placeId)) return false;
    pen.save();
    pen.translate(left, top);
    pen.rotate(angle);
    pen.strokeStyle = "rgb(255 255 255 / 85%)";
    pen.strokeText(text, 0, 0);
    pen.fillStyle = color;
    pen.fillText(text, 0, 0);
    pen.restore();
    return true;
  }

  /** @param {Bounds} box @param {number} placeId */
  #claim(box, placeId) {
    const isFree = !this.#written.some((other) => Labeller.#overlap(other.box, box));
    if (isFree) this.#written.push({ box, placeId });
    return isFree;
  }

  /** @param {Bounds} a @param {Bounds} b */
  static #overlap(a, b) {
    return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
  }
}
