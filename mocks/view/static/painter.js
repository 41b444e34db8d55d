// Unpack the frames of browser.py's Encoder, and paint their figures on a canvas.
"use strict";
const pagi = {};
{
  const SKY = "#e8f2fa";
  const GRID = "#dae7f3";
  const GRID_TEXT = "#64809b";
  const FONT = 'system-ui, "Segoe UI", Helvetica, Arial, sans-serif';

  const pointsOf = (flat) =>
    Array.from({ length: flat.length / 2 }, (_, n) => [flat[2 * n] / 1000, flat[2 * n + 1] / 1000]);

  function pathOf(points, closed) {
    const path = new Path2D();
    for (const [x, y] of points) path.lineTo(x, y);
    if (closed) path.closePath();
    return path;
  }

  function discsOf(points, radius) {
    const path = new Path2D();
    for (const [x, y] of points) {
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    }
    return path;
  }

  // Each returns a function that draws the shape in its figure's frame.
  const SHAPES = {
    path(points, fill, stroke, width) {
      const path = pathOf(points, fill);
      return (pen) => {
        if (fill) {
          pen.fillStyle = fill;
          pen.fill(path);
        }
        if (stroke) {
          pen.strokeStyle = stroke;
          pen.lineWidth = width;
          pen.stroke(path);
        }
      };
    },
    text: ([[x, y]], text, size, room, colour) => (pen, figure) => {
      pen.save();
      pen.font = `100px ${FONT}`; // browsers round or refuse tiny sizes
      const scale = Math.min(size / 100, room / pen.measureText(text).width);
      pen.translate(x, y);
      pen.rotate(-figure.angle);
      pen.scale(scale, -scale);
      pen.textAlign = "center";
      pen.textBaseline = "middle";
      pen.fillStyle = colour;
      pen.fillText(text, 0, 0);
      pen.restore();
    },
    dots(points, radius, colour, litRadius, litColour) {
      const all = discsOf(points, radius);
      return (pen, figure) => {
        pen.fillStyle = colour;
        pen.fill(all);
        pen.fillStyle = litColour;
        pen.fill(discsOf(figure.lit.map((n) => points[n]), litRadius));
      };
    },
  };

  const lookOf = ({ shapes = [], body = [], ...rest }) => ({
    ...rest,
    shapes: shapes.map(([type, flat, ...details]) => SHAPES[type](pointsOf(flat), ...details)),
    body: body.map((flat) => pathOf(pointsOf(flat), true)),
  });

  pagi.Decoder = class {
    #looks = [];
    #picture = [];

    /** The next picture. Earlier ones stay valid, and share the figures that have not changed. */
    decode([count, changes, looks = {}]) {
      for (const [number, look] of Object.entries(looks)) this.#looks[number] = lookOf(look);
      this.#picture = this.#picture.slice(0, count);
      for (const [place, number, x, y, angle, ...lit] of changes) {
        const look = this.#looks[number];
        this.#picture[place] = { look, x: x / 1000, y: y / 1000, angle: angle / 1000, lit };
      }
      return this.#picture;
    }
  };

  /** A view has a centre (x, y), a size in CSS pixels, and a scale in those pixels per unit. */
  pagi.Painter = class {
    #pen;

    constructor(canvas) {
      this.#pen = canvas.getContext("2d", { alpha: false });
    }

    paint(figures, view, marked) {
      const pen = this.#pen;
      const density = pen.canvas.width / view.width;
      pen.setTransform(density, 0, 0, density, 0, 0);
      pen.fillStyle = SKY;
      pen.fillRect(0, 0, view.width + 1, view.height + 1);
      this.#grid(view);
      pen.lineCap = pen.lineJoin = "round";
      pen.translate(view.width / 2, view.height / 2);
      pen.scale(view.scale, -view.scale);
      const centred = pen.getTransform();
      const enter = (figure) => {
        pen.setTransform(centred);
        pen.translate(figure.x - view.x, figure.y - view.y);
        pen.rotate(figure.angle);
      };
      for (const figure of figures) {
        enter(figure);
        for (const draw of figure.look.shapes) draw(pen, figure);
      }
      if (marked) {
        enter(marked);
        pen.strokeStyle = "#1769e0";
        pen.lineWidth = 2 / view.scale;
        for (const piece of marked.look.body) pen.stroke(piece);
      }
    }

    /** The foremost figure at a place in the world. */
    figureAt(figures, x, y) {
      this.#pen.resetTransform();
      return figures.findLast((figure) => {
        const [dx, dy] = [x - figure.x, y - figure.y];
        const [cos, sin] = [Math.cos(figure.angle), Math.sin(figure.angle)];
        const local = [dx * cos + dy * sin, dy * cos - dx * sin];
        return figure.look.body.some((piece) => this.#pen.isPointInPath(piece, ...local));
      });
    }

    #grid({ x, y, width, height, scale }) {
      const pen = this.#pen;
      const decade = 10 ** Math.floor(Math.log10(60 / scale));
      const step = decade * [1, 2, 5, 10].find((n) => n * decade * scale >= 59);
      const lines = function* (centre, pixels) {
        const half = pixels / scale / 2;
        for (let n = Math.ceil((centre - half) / step); n * step < centre + half; n++) {
          yield [Number((n * step).toFixed(3)), Math.round((n * step - centre + half) * scale)];
        }
      };
      pen.font = `11px ${FONT}`;
      for (const [value, at] of lines(x, width)) {
        pen.fillStyle = GRID;
        pen.fillRect(at, 0, 1, height);
        pen.fillStyle = GRID_TEXT;
        if (at > 28) pen.fillText(value, at + 4, height - 5);
      }
      for (const [value, at] of lines(y, height)) {
        pen.fillStyle = GRID;
        pen.fillRect(0, height - at, width, 1);
        pen.fillStyle = GRID_TEXT;
        if (at > 18) pen.fillText(value, 5, height - at - 4);
      }
    }
  };
}
