// Where each panel goes on the canvas, and which part of the map it shows.

import { clamp } from "../dom.js";
import { cellAt, colsOf, placeOf, rowsOf } from "../map.js";

const LARGEST_CELL = 6; // In ems, as are the next two.
const GAP = 1.2;
const TITLE_HEIGHT = 1.9;

/** What all the panels look at. A zoom of 1 fits the whole map, and the centre is in cells. */
export class Camera {
  zoom = 1;
  row = 0;
  col = 0;
}

/** One panel's place on the canvas, which converts between cells and pixels. */
export class Frame {
  constructor(map, level, camera, scale, box) {
    Object.assign(this, { map, level, scale }, box);
    this.originX = box.left + box.width / 2 - camera.col * scale;
    this.originY = box.top + box.height / 2 - camera.row * scale;
  }

  /** The centre of a cell, whatever its level. */
  pointOf(cell) {
    const { row, col, level } = placeOf(this.map, cell);
    const x = this.originX + (col + 0.5) * this.scale;
    const y = this.originY + (row + 0.5) * this.scale;
    return { x, y, isOnLevel: level === this.level };
  }

  /** The cell at a point, or the nearest if that is off the map. */
  cellNear({ x, y }) {
    const row = clamp(Math.floor((y - this.originY) / this.scale), 0, rowsOf(this.map) - 1);
    const col = clamp(Math.floor((x - this.originX) / this.scale), 0, colsOf(this.map) - 1);
    return cellAt(this.map, this.level, row, col);
  }

  contains({ x, y }, margin = 0) {
    const isAcross = x >= this.left - margin && x < this.left + this.width + margin;
    return isAcross && y >= this.top - margin && y < this.top + this.height + margin;
  }

  shows(point) {
    return point.isOnLevel && this.contains(point, this.scale);
  }

  *visibleCells() {
    const first = placeOf(this.map, this.cellNear({ x: this.left, y: this.top }));
    const last = placeOf(this.map, this.cellNear({ x: this.left + this.width, y: this.top + this.height }));
    for (let row = first.row; row <= last.row; row++) {
      for (let col = first.col; col <= last.col; col++) yield cellAt(this.map, this.level, row, col);
    }
  }
}

/**
 * Frames for `count` panels, in as many columns as makes them largest. This also keeps the camera on the map.
 */
export function layOut(map, level, camera, count, { width, height, em }) {
  const [gap, title] = [GAP * em, TITLE_HEIGHT * em];
  const arrangements = Array.from({ length: count }, (_, index) => {
    const across = index + 1;
    const down = Math.ceil(count / across);
    const roomAcross = Math.max(1, (width - gap) / across - gap);
    const roomDown = Math.max(1, (height - gap / 2) / down - title - gap / 2);
    return {
      across,
      down,
      roomAcross,
      roomDown,
      fit: Math.min(roomAcross / colsOf(map), roomDown / rowsOf(map)),
    };
  });
  const { across, down, roomAcross, roomDown, fit } = arrangements.reduce((best, each) =>
    each.fit > best.fit ? each : best,
  );
  const whole = Math.min(fit > 8 ? Math.floor(fit) : fit, LARGEST_CELL * em);
  camera.zoom = clamp(camera.zoom, 1, (LARGEST_CELL * em) / whole);
  const scale = whole * camera.zoom;
  const size = {
    width: Math.min(roomAcross, colsOf(map) * scale),
    height: Math.min(roomDown, rowsOf(map) * scale),
  };
  const [halfCols, halfRows] = [size.width / scale / 2, size.height / scale / 2];
  camera.col = clamp(camera.col, halfCols, colsOf(map) - halfCols);
  camera.row = clamp(camera.row, halfRows, rowsOf(map) - halfRows);

  const [stepAcross, stepDown] = [size.width + gap, size.height + title + gap / 2];
  const left = (width - across * stepAcross + gap) / 2;
  const top = (height - down * stepDown + gap / 2) / 2 + title;
  const titleRoom = across === 1 ? width - left - gap : size.width;
  return Array.from({ length: count }, (_, index) => {
    const corner = {
      left: Math.round(left + (index % across) * stepAcross),
      top: Math.round(top + Math.floor(index / across) * stepDown),
    };
    return new Frame(map, level, camera, scale, { ...corner, ...size, titleRoom });
  });
}
