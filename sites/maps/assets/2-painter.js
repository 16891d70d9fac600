// Paints land, water, roads and the route.

/** @type {Record<string, string>} */
const GROUND_COLORS = {
  farm: "#eeeed3",
  wood: "#d3e5c1",
  hill: "#e4dfc9",
  reserve: "#b9dcaa",
  town: "#e9e4dd",
  airfield: "#e1e2ea",
};
/** @type {Record<string, string>} */
const BLOCK_COLORS = { park: "#c2e6b0", campus: "#f3ebc4", pitch: "#b4e0c8", zoo: "#d9e6a8" };
const WATER_COLOR = "#a9d3e6";
const COUNTY_COLORS = ["#f7dfc8", "#dcebc9", "#e5dcf0", "#f6efc0", "#d3e9e6", "#f5d9de"];

/**
 * From the bottom up: the scale from which a kind shows, its width in metres and at least in pixels, and its colours.
 * @type {[kind: string, fromScale: number, metres: number, pixels: number, fill: string, edge: string][]}
 */
const ROAD_STYLES = [
  ["street", 0.018, 15, 0.8, "#fff", "#cfc9bd"],
  ["road", 0, 20, 1.4, "#fdf0b8", "#cdb873"],
  ["avenue", 0, 21, 1.2, "#fdf0b8", "#cdb873"],
  ["highway", 0, 30, 2.4, "#f7b07a", "#cf7f43"],
];

// biome-ignore lint/correctness/noUnusedVariables: the other files of the bundle use it.
class Painter {
  /** @param {CanvasRenderingContext2D} pen @param {Viewport} view @param {Drawing} drawing @param {string} layer */
  constructor(pen, view, drawing, layer) {
    this.pen = pen;
    this.view = view;
    this.layer = layer;
    this.counties = drawing.counties;
    this.shapes = drawing.shapes.filter(([, line]) => view.shows(line));
    this.roads = drawing.roads.filter(([, line]) => view.shows(line));
  }

  paint() {
    const { pen, view } = this;
    pen.lineJoin = "round";
    pen.lineCap = "round";
    pen.clearRect(0, 0, view.width, view.height);
    this.counties.forEach(([, outline], index) => {
      if (view.shows(outline))
        this.fill(
          [outline],
          this.layer === "counties" ? COUNTY_COLORS[index % COUNTY_COLORS.length] : "#f5f3e9",
        );
    });
    if (this.layer !== "counties") this.fillShapes(GROUND_COLORS, true);
    if (view.scale > 0.2) this.paintBuildings();
    this.fillShapes(BLOCK_COLORS, false);
    this.stroke(
      this.counties
        .map(([, outline]) => [...outline, outline[0], outline[1]])
        .filter((it) => view.shows(it)),
      "#b9a5c9",
      1.4,
    );
    this.stroke(this.shapesOf("runway"), "#b9bcc9", Math.max(50 * view.scale, 1.5));
    this.stroke(this.shapesOf("river"), WATER_COLOR, Math.max(120 * view.scale, 2), [], true);
    this.fill(this.shapesOf("lake"), WATER_COLOR, true);
    this.fill(this.shapesOf("sea"), WATER_COLOR);
    this.paintRoads();
  }

  /** @param {number[]} line @param {string | undefined} mode */
  paintRoute(line, mode) {
    this.stroke([line], "#fff", 9);
    this.stroke(
      [line],
      mode === "bike" ? "#12805c" : "#2557d6",
      5.5,
      mode === "foot" ? [1, 8] : [],
    );
  }

  /** @param {number[]} outline */
  paintBoundary(outline) {
    this.stroke([[...outline, outline[0], outline[1]]], "#e07b1a", 3);
  }

  paintRoads() {
    const { scale } = this.view;
    /** @param {string} wanted */
    const lines = (wanted) =>
      this.roads.filter(([kind]) => kind === wanted).map(([, line]) => line);
    const isForPaths = this.layer === "paths";
    this.stroke(
      lines("trail"),
      isForPaths ? "#12805c" : "#6fb094",
      isForPaths ? 3 : scale > 0.05 ? 2 : 1,
      isForPaths ? [] : [4, 4],
    );
    if (scale > 0.04)
      this.stroke(lines("footpath"), "#c0604d", isForPaths ? 3 : 1.6, isForPaths ? [] : [2, 4]);
    const shown = ROAD_STYLES.filter(([, fromScale]) => scale >= fromScale);
    for (const isEdge of [true, false]) {
      for (const [kind, , metres, pixels, fill, edge] of shown) {
        const width = Math.max(metres * Math.min(scale, 0.9), pixels * (scale > 0.05 ? 2.4 : 1));
        this.stroke(
          lines(kind),
          isEdge ? edge : isForPaths ? "#fff" : fill,
          isEdge ? width + 1.3 : width,
        );
      }
    }
  }

  /** Rows of houses along the streets, whose sizes follow from where they stand. */
  paintBuildings() {
    const houses = [];
    for (const [kind, [x, y, endX, endY], name] of this.roads) {
      if ((kind !== "street" && kind !== "avenue") || name.endsWith("Bridge")) continue;
      const length = Math.hypot(endX - x, endY - y);
      const [east, south] = [(endX - x) / length, (endY - y) / length];
      /** @param {number} along @param {number} aside */
      const corner = (along, aside) => [
        x + east * along - south * aside,
        y + south * along + east * aside,
      ];
      for (const side of [-1, 1]) {
        for (let along = 44, width = 0; along < length - 66; along += width + 6) {
          const whim = Math.abs(x * 31 + y * 17 + along * 13 + side * 7);
          width = 20 + (whim % 17);
          const [front, back] = [side * 15, side * (32 + (whim % 11))];
          houses.push([
            ...corner(along, front),
            ...corner(along + width, front),
            ...corner(along + width, back),
            ...corner(along, back),
          ]);
        }
      }
    }
    this.fill(houses, "#dad2c8");
  }

  /** @param {string} wanted */
  shapesOf(wanted) {
    return this.shapes.filter(([kind]) => kind === wanted).map(([, line]) => line);
  }

  /** @param {Record<string, string>} colors @param {boolean} isRounded */
  fillShapes(colors, isRounded) {
    for (const [kind, color] of Object.entries(colors))
      this.fill(this.shapesOf(kind), color, isRounded && kind !== "airfield");
  }

  /** @param {number[][]} outlines @param {string} color */
  fill(outlines, color, isRounded = false) {
    this.pen.fillStyle = color;
    // Many small paths are quicker to fill than one that spans the canvas.
    for (const outline of outlines) {
      this.trace(isRounded ? [...outline, ...outline.slice(0, 4)] : outline, isRounded);
      this.pen.fill();
    }
  }

  /** @param {number[][]} lines @param {string} color @param {number} width @param {number[]} dashes */
  stroke(lines, color, width, dashes = [], isRounded = false) {
    this.pen.strokeStyle = color;
    this.pen.lineWidth = width;
    this.pen.setLineDash(dashes);
    for (const line of lines) {
      this.trace(line, isRounded);
      this.pen.stroke();
    }
    this.pen.setLineDash([]);
  }

  /** A rounded line runs through the middle of each piece. @param {number[]} line @param {boolean} isRounded */
  trace(line, isRounded) {
    const { pen, view } = this;
    pen.beginPath();
    for (let index = 0; index < line.length - (isRounded ? 2 : 0); index += 2) {
      const [left, top] = [view.left(line[index]), view.top(line[index + 1])];
      if (!isRounded) {
        pen.lineTo(left, top);
        continue;
      }
      const [nextLeft, nextTop] = [
        (left + view.left(line[index + 2])) / 2,
        (top + view.top(line[index + 3])) / 2,
      ];
      if (index === 0) pen.moveTo(nextLeft, nextTop);
      else pen.quadraticCurveTo(left, top, nextLeft, nextTop);
    }
  }
}
