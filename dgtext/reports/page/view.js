// The part of the map that is in sight.

/** @import { Data, Place } from "./types.js" */

const MOST_ZOOM = 400;
const MARGIN = 36;

export class View {
  /** @param {Data} data @param {() => void} moved */
  constructor(data, moved) {
    this.data = data;
    this.moved = moved;
    this.width = 1;
    this.height = 1;
    this.zoom = 1;
    this.bounds = [data.x, data.y].map((values) => [
      values.reduce((a, b) => Math.min(a, b)),
      values.reduce((a, b) => Math.max(a, b)),
    ]);
    this.middle = this.bounds.map(([low, high]) => (low + high) / 2);
    this.centre = this.middle;
  }

  get scale() {
    const [across, down] = this.bounds.map(([low, high]) => Math.max(high - low, 1));
    const room = (/** @type {number} */ side) => Math.max(side - 2 * MARGIN, 0.85 * side);
    return this.zoom * Math.min(room(this.width) / across, room(this.height) / down);
  }

  /** The centre and the zoom, or nothing if the whole map is shown. */
  get camera() {
    const isWhole = this.zoom === 1 && this.centre === this.middle;
    return isWhole ? [] : [...this.centre, this.zoom].map((value) => Number(value.toFixed(4)));
  }

  set camera([x, y, zoom]) {
    this.zoom = zoom > 0 ? Math.min(zoom, MOST_ZOOM) : 1;
    this.centre = zoom > 0 ? [x, y] : this.middle;
  }

  /** @param {number} x @param {number} y @returns {Place} */
  toScreen(x, y) {
    const { scale, centre } = this;
    return [this.width / 2 + (x - centre[0]) * scale, this.height / 2 - (y - centre[1]) * scale];
  }

  /** @param {number} u @param {number} v @returns {Place} */
  toMap(u, v) {
    const { scale, centre } = this;
    return [centre[0] + (u - this.width / 2) / scale, centre[1] - (v - this.height / 2) / scale];
  }

  /** @param {number} unit */
  placeOf(unit) {
    return this.toScreen(this.data.x[unit], this.data.y[unit]);
  }

  /** @param {Place} place */
  shows([u, v]) {
    return u >= 0 && v >= 0 && u <= this.width && v <= this.height;
  }

  reset() {
    this.camera = [];
    this.moved();
  }

  /** @param {number[]} centre */
  moveTo(centre) {
    this.centre = this.bounds.map(([low, high], i) => Math.min(Math.max(centre[i], low), high));
    this.moved();
  }

  /** @param {number} across @param {number} down */
  pan(across, down) {
    this.moveTo(this.toMap(this.width / 2 - across, this.height / 2 - down));
  }

  /** @param {number} factor @param {Place} place It stays where it is. */
  zoomBy(factor, [u, v] = [this.width / 2, this.height / 2]) {
    const fixed = this.toMap(u, v);
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.7), MOST_ZOOM);
    const [nowU, nowV] = this.toScreen(...fixed);
    this.pan(u - nowU, v - nowV);
  }

  /**
   * The unit nearest to a place on the screen and within `reach` pixels, or -1.
   * @param {Place} place @param {number} reach @param {Uint8Array | null} lit
   */
  nearest(place, reach, lit) {
    const { x, y } = this.data;
    const [a, b] = this.toMap(...place);
    let [best, least] = [-1, (reach / this.scale) ** 2];
    for (let i = 0; i < x.length; i++) {
      const squared = (x[i] - a) * (x[i] - a) + (y[i] - b) * (y[i] - b);
      if (squared < least && (!lit || lit[i])) [best, least] = [i, squared];
    }
    return best;
  }
}
