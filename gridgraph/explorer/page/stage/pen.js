// Simple shapes and text on a canvas, in CSS pixels.

export class Pen {
  /** `em` is the size of the page's text, which grows on a large screen. */
  constructor(context, theme, em, family) {
    Object.assign(this, { context, theme, em, family });
  }

  /** Stroke or fill the path that `trace` makes. */
  shape(trace, { fill, stroke, width = 1, dash = [] }) {
    const { context } = this;
    context.beginPath();
    trace(context);
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      Object.assign(context, { strokeStyle: stroke, lineWidth: width, lineCap: "round", lineJoin: "round" });
      context.setLineDash(dash);
      context.stroke();
    }
  }

  disc({ x, y }, radius, style) {
    this.shape((path) => path.arc(x, y, radius, 0, 2 * Math.PI), style);
  }

  box({ x, y }, width, height, radius, style) {
    this.shape((path) => path.roundRect(x - width / 2, y - height / 2, width, height, radius), style);
  }

  line(from, to, style) {
    this.shape((path) => {
      path.moveTo(from.x, from.y);
      path.lineTo(to.x, to.y);
    }, style);
  }

  /** A triangle around a point, which points along an angle. */
  arrowhead({ x, y }, angle, size, style) {
    this.shape((path) => {
      for (const turn of [0, 2.35, -2.35]) {
        path.lineTo(x + size * Math.cos(angle + turn), y + size * Math.sin(angle + turn));
      }
      path.closePath();
    }, style);
  }

  text(words, { x, y }, { size = this.em, color = this.theme.ink, weight = 500, align = "center", room }) {
    this.#setFont(size, weight);
    Object.assign(this.context, { fillStyle: color, textAlign: align, textBaseline: "alphabetic" });
    this.context.fillText(words, x, y + 0.36 * size, room);
  }

  widthOf(words, size = this.em, weight = 500) {
    this.#setFont(size, weight);
    return this.context.measureText(words).width;
  }

  /** Draw only within a frame, and a margin around it. */
  within({ left, top, width, height }, draw, margin = 0) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(left - margin, top - margin, width + 2 * margin, height + 2 * margin);
    this.context.clip();
    draw();
    this.context.restore();
  }

  #setFont(size, weight) {
    this.context.font = `${weight} ${size.toFixed(1)}px ${this.family}`;
  }
}

export const between = (from, to, share = 0.5) => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

export const angleOf = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);
export const distanceOf = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);
