// A canvas with a camera: pan, zoom, follow, sense layers, and the name of what is pointed at.
{
  const LAYERS = { detailed: "Detailed", peripheral: "Peripheral", touch: "Touch" };
  const [LEAST_SCALE, MOST_SCALE] = [0.5, 600]; // pixels per unit
  const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

  /** Append a new element. Text goes in through `textContent`, so it stays text. */
  pagi.add = (parent, tag, properties = {}) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));

  /**
   * Fills an element, which must have a height. The options:
   *   camera    [x, y, width, height]: what is shown at first, and by "Fit"
   *   layers    the sense layers that get a switch; the pictures must hold them
   *   embedded  the page scrolls, so the wheel zooms only with Ctrl, and one finger scrolls
   * It sends the events "layers" after a switch, and "pick" with {x, y} after a click.
   */
  pagi.Stage = class extends EventTarget {
    camera;
    layers = new Set(); // those that are switched on
    picture = [];
    #shown; // the camera, once the user has moved it
    #following = false;
    #pointer = null;
    #touches = new Map();
    #dragged = 0;
    #waiting = false;
    #canvas;
    #painter;
    #tip;
    #followButton;

    constructor(element, { camera = [-0.8, 2, 160 / 3, 40], layers = [], embedded = false } = {}) {
      super();
      element.classList.add("pagi-stage");
      element.classList.toggle("pagi-embedded", embedded);
      this.#canvas = pagi.add(element, "canvas", { tabIndex: 0 });
      this.#canvas.setAttribute("role", "img");
      this.#canvas.setAttribute("aria-label", "The world. Arrow keys pan; plus and minus zoom.");
      this.#painter = new pagi.Painter(this.#canvas);
      this.#tip = pagi.add(element, "div", { className: "pagi-tip", hidden: true });
      this.#addButtons(element, layers);
      this.#listen(embedded);
      this.fit(camera);
      new ResizeObserver(() => this.paint()).observe(element);
    }

    /** Paint a decoded picture at once. */
    show(picture) {
      this.picture = picture;
      this.paint();
    }

    /** Go back to the first camera, or to a new one. */
    fit(camera = this.camera) {
      this.camera = camera;
      this.#shown = [...camera];
      this.follow(false);
    }

    follow(on) {
      this.#following = on;
      this.#followButton.setAttribute("aria-pressed", on);
      this.#paintSoon();
    }

    /** The centre, the size in CSS pixels, and the pixels per unit. */
    get view() {
      const { clientWidth: width, clientHeight: height } = this.#canvas;
      const [x, y, across, up] = this.#shown;
      return { x, y, width, height, scale: Math.min(width / across, height / up) };
    }

    /** Where a place in the world is on the canvas, in CSS pixels. */
    toScreen(x, y) {
      const { width, height, scale, ...centre } = this.view;
      return [width / 2 + (x - centre.x) * scale, height / 2 - (y - centre.y) * scale];
    }

    paint() {
      const followed = this.#following && this.picture.find((figure) => figure.look.followed);
      if (followed) this.#shown.splice(0, 2, followed.x, followed.y + this.#shown[3] / 6);
      const [view, canvas] = [this.view, this.#canvas];
      if (!view.scale) return;
      const [width, height] = [view.width, view.height].map((n) => Math.round(n * devicePixelRatio));
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const figures = this.picture.filter(({ look }) => !look.layer || this.layers.has(look.layer));
      const place = this.#pointer && this.#toWorld(this.#pointer);
      const marked = place && this.#painter.figureAt(figures, place.x, place.y);
      this.#painter.paint(figures, view, marked);
      this.#describe(marked, view);
    }

    #paintSoon() {
      if (this.#waiting) return;
      this.#waiting = true;
      requestAnimationFrame(() => {
        this.#waiting = false;
        this.paint();
      });
    }

    #describe(figure, view) {
      const tip = this.#tip;
      tip.hidden = !figure;
      if (!figure) return;
      tip.replaceChildren();
      pagi.add(tip, "b", { textContent: (figure.look.name ?? "").slice(0, 400) });
      pagi.add(tip, "span", { textContent: `x ${figure.x.toFixed(2)}, y ${figure.y.toFixed(2)}` });
      const [x, y] = this.#pointer;
      tip.style.left = `${Math.max(4, Math.min(x + 14, view.width - tip.offsetWidth - 4))}px`;
      tip.style.top = `${Math.max(4, y - tip.offsetHeight - 12)}px`;
    }

    #toWorld([left, top]) {
      const { x, y, width, height, scale } = this.view;
      return { x: x + (left - width / 2) / scale, y: y - (top - height / 2) / scale };
    }

    #pan(dx, dy) {
      const { scale } = this.view;
      this.#shown[0] -= dx / scale;
      this.#shown[1] += dy / scale;
      this.follow(false);
    }

    /** The place under the pixel `about` stays where it is. */
    #zoom(factor, about) {
      const { x, y, scale } = this.view;
      const [least, most] = [Math.min(scale, LEAST_SCALE), Math.max(scale, MOST_SCALE)];
      const by = Math.max(least, Math.min(scale * factor, most)) / scale;
      const fixed = about ? this.#toWorld(about) : { x, y };
      const [, , across, up] = this.#shown;
      this.#shown = [fixed.x + (x - fixed.x) / by, fixed.y + (y - fixed.y) / by, across / by, up / by];
      this.#paintSoon();
    }

    #addButtons(element, layers) {
      const button = (group, textContent, title, onclick) =>
        pagi.add(group, "button", { type: "button", textContent, title, onclick });
      const bar = pagi.add(element, "div", { className: "pagi-bar" });
      const senses = pagi.add(bar, "div", { hidden: !layers.length });
      pagi.add(senses, "span", { textContent: "Senses" });
      for (const layer of Object.keys(LAYERS).filter((name) => layers.includes(name))) {
        const toggle = button(senses, LAYERS[layer], `Show his ${layer} sensors`, () => {
          if (!this.layers.delete(layer)) this.layers.add(layer);
          toggle.setAttribute("aria-pressed", this.layers.has(layer));
          this.dispatchEvent(new Event("layers"));
          this.#paintSoon();
        });
        toggle.setAttribute("aria-pressed", false);
      }
      const camera = pagi.add(bar, "div");
      const follow = () => this.follow(!this.#following);
      this.#followButton = button(camera, "Follow", "Follow PAGI guy (F)", follow);
      button(camera, "Fit", "Show everything (0)", () => this.fit());
      button(camera, "\u2212", "Zoom out", () => this.#zoom(1 / 1.5)).ariaLabel = "Zoom out";
      button(camera, "+", "Zoom in", () => this.#zoom(1.5)).ariaLabel = "Zoom in";
    }

    #listen(embedded) {
      const canvas = this.#canvas;
      const at = (event) => [event.offsetX, event.offsetY];
      const point = (pointer) => {
        this.#pointer = pointer;
        this.#paintSoon();
      };
      canvas.onpointerdown = (event) => {
        if (event.button) return;
        canvas.setPointerCapture(event.pointerId);
        if (!this.#touches.size) this.#dragged = 0;
        this.#touches.set(event.pointerId, at(event));
        point(at(event));
      };
      canvas.onpointermove = (event) => {
        if (this.#touches.has(event.pointerId)) this.#drag(event.pointerId, at(event));
        point(this.#touches.size && this.#dragged > 4 ? null : at(event));
      };
      canvas.onpointerup = (event) => {
        if (this.#touches.delete(event.pointerId) && this.#dragged <= 4) this.#pick(at(event));
      };
      canvas.onpointercancel = (event) => this.#touches.delete(event.pointerId) && point(null);
      // A finger leaves as it lifts, and the name that it asked for should stay.
      canvas.onpointerleave = (event) => event.pointerType === "touch" || point(null);
      const onWheel = (event) => {
        if (embedded && !event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        // A pinch on a touchpad arrives as small turns of the wheel with Ctrl held.
        const turn = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
        this.#zoom(Math.exp(-Math.max(-150, Math.min(turn, 150)) / 500), at(event));
      };
      canvas.addEventListener("wheel", onWheel, { passive: false });
      canvas.onkeydown = (event) => this.#press(event);
    }

    #pick(pixel) {
      this.dispatchEvent(new CustomEvent("pick", { detail: this.#toWorld(pixel) }));
    }

    #drag(id, to) {
      const from = this.#touches.get(id);
      const other = [...this.#touches].find(([key]) => key !== id)?.[1];
      const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;
      if (this.#dragged <= 4 && !other && distance(from, to) <= 4) return; // a click may wobble
      this.#dragged += other ? 5 : distance(from, to);
      this.#touches.set(id, to);
      if (other) this.#zoom(distance(to, other) / distance(from, other), other);
      else this.#pan(to[0] - from[0], to[1] - from[1]);
    }

    #press(event) {
      const { key } = event;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (key in PANS) this.#pan(...PANS[key].map((n) => 40 * n));
      else if (key === "+" || key === "=") this.#zoom(1.25);
      else if (key === "-") this.#zoom(1 / 1.25);
      else if (key === "Enter") this.#pick([this.view.width / 2, this.view.height / 2]);
      else if (key === "0") this.fit();
      else if (key.toLowerCase() === "f") this.follow(!this.#following);
      else return;
      event.preventDefault();
    }
  };
}
