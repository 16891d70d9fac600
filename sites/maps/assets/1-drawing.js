// The region's geometry as the server sends it, and the window through which it is seen.

/**
 * Lines are x, y, x, y… in metres east and south.
 * @typedef {object} Drawing
 * @property {string} sea
 * @property {[placeId: number, outline: number[]][]} counties
 * @property {[kind: string, line: number[]][]} shapes
 * @property {[kind: string, line: number[], name: string, isOneWay: number][]} roads
 * @property {Record<string, string>} themes
 * @property {[id: number, name: string, category: string, x: number, y: number, isNotable: number][]} places
 */

/** @typedef {[west: number, north: number, east: number, south: number]} Bounds */

/** @param {number[]} line @returns {Bounds} */
function boundsOf(line) {
  /** @type {Bounds} */
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (let index = 0; index < line.length; index++) {
    const axis = index % 2;
    box[axis] = Math.min(box[axis], line[index]);
    box[axis + 2] = Math.max(box[axis + 2], line[index]);
  }
  return box;
}

class Viewport {
  static LEAST_SCALE = 0.007;
  static MOST_SCALE = 2;
  /** The middle, in metres. */
  x = 0;
  y = 0;
  /** Pixels to the metre. */
  scale = Viewport.LEAST_SCALE;
  width = 0;
  height = 0;
  /** The middle cannot leave these. @type {Bounds} */
  limits = [0, 0, 0, 0];

  /** @param {number} x */
  left(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} y */
  top(y) {
    return (y - this.y) * this.scale + this.height / 2;
  }

  /** @param {number[]} line */
  shows(line) {
    const [west, north, east, south] = boundsOf(line);
    const margin = 100 * this.scale + 20;
    return (
      this.left(east) > -margin &&
      this.left(west) < this.width + margin &&
      this.top(south) > -margin &&
      this.top(north) < this.height + margin
    );
  }

  /** @param {Bounds} bounds @param {number} mostScale @param {number} margin In pixels. */
  fit([west, north, east, south], mostScale, margin) {
    const scale = Math.min(
      (this.width - 2 * margin) / (east - west),
      (this.height - 2 * margin) / (south - north),
      mostScale,
    );
    this.scale = Math.max(scale, Viewport.LEAST_SCALE);
    this.x = (west + east) / 2;
    this.y = (north + south) / 2;
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) {
    const [west, north, east, south] = this.limits;
    this.x = Math.min(Math.max(this.x + right / this.scale, west), east);
    this.y = Math.min(Math.max(this.y + down / this.scale, north), south);
  }

  /** Keeps the given pixel in place. @param {number} factor */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const before = this.scale;
    this.scale = Math.min(Math.max(before * factor, Viewport.LEAST_SCALE), Viewport.MOST_SCALE);
    const growth = this.scale / before - 1;
    this.pan((left - this.width / 2) * growth, (top - this.height / 2) * growth);
  }
}
