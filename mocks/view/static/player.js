// Play recorded clips on a stage: a timeline, and a chooser if there are trials to choose from.
{
  const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10];

  /**
   * Fills an element. The options:
   *   speed, follow  how it starts
   *   senses         the sense layers that the pictures hold
   *   layers         those that are switched on at first
   *   embedded       it is part of a longer page, and waits to be started
   * A choice is [trial, clip, text, layers], and a clip is {times, frames, camera, doubt}.
   */
  pagi.Player = class {
    stage;
    #clips;
    #choices;
    #clip;
    #time = 0; // in milliseconds of the world's
    #request = 0; // for the next animation frame, while it plays
    #parts = {};

    constructor(element, options, choices, clips) {
      const { speed = 1, follow = false, senses = [], layers = [], embedded = false } = options;
      const decoder = new pagi.Decoder();
      this.#clips = clips.map(({ frames, ...clip }) => ({
        ...clip,
        pictures: frames.map((frame) => decoder.decode(frame)),
      }));
      this.#choices = choices;
      element.classList.add("pagi-playable");
      if (choices.length) this.#addChooser(element);
      const screen = pagi.add(element, "div", { className: "pagi-screen" });
      this.stage = new pagi.Stage(screen, { layers: senses, embedded });
      this.#parts.tag = pagi.add(screen, "b", { className: "pagi-tag", textContent: "Reconstruction" });
      this.#addTimeline(element, speed);
      this.#parts.note = pagi.add(element, "p", { className: "pagi-note" });
      screen.addEventListener("keydown", (event) => {
        if (event.key !== " " || event.target.tagName !== "CANVAS") return;
        event.preventDefault();
        this.play(!this.#request);
      });

      for (const button of screen.querySelectorAll(".pagi-bar div:first-child button")) button.click();
      for (const layer of layers) this.stage.layers.add(layer);
      if (choices.length) this.#choose(0);
      else this.#load(this.#clips[0]);
      this.stage.follow(follow);
      if (embedded) this.#followLinks(element);
      else this.#start();
    }

    play(on) {
      cancelAnimationFrame(this.#request);
      this.#request = 0;
      const [button, { times }] = [this.#parts.play, this.#clip];
      button.ariaLabel = button.title = on ? "Pause" : "Play";
      button.classList.toggle("pagi-playing", on);
      if (!on) return;
      if (this.#time >= times.at(-1)) this.seek(times[0]);
      let last;
      const tick = (now) => {
        // A tab that was hidden goes on from where it was.
        this.seek(this.#time + Math.min(now - (last ?? now), 200) * this.#parts.speed.value);
        last = now;
        if (this.#time < times.at(-1)) this.#request = requestAnimationFrame(tick);
        else this.play(false);
      };
      this.#request = requestAnimationFrame(tick);
    }

    seek(milliseconds) {
      const { times, pictures } = this.#clip;
      this.#time = Math.max(times[0], Math.min(milliseconds, times.at(-1)));
      const shown = times.findLastIndex((time) => time <= this.#time);
      const seconds = (time) => (time / 1000).toFixed(2);
      const words = `${seconds(times[shown])} / ${seconds(times.at(-1))} s`;
      this.#parts.slider.value = shown;
      this.#parts.slider.ariaValueText = this.#parts.clock.textContent = words;
      this.stage.show(pictures[shown]);
    }

    #start() {
      this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    }

    #load(clip) {
      const { slider, tag, note } = this.#parts;
      this.#clip = clip;
      slider.max = clip.times.length - 1;
      tag.hidden = !clip.doubt;
      note.textContent = clip.doubt
        ? `A reconstruction: ${clip.doubt}. Each body is put where the world reported it.`
        : "Exact: run again in the simulator, it gave every reply that was recorded.";
      this.stage.fit(clip.camera);
      this.seek(0);
      this.play(false);
    }

    #choose(place) {
      const { chooser, back, forward, about } = this.#parts;
      const [, clip, text, layers] = this.#choices[place];
      chooser.selectedIndex = place;
      about.textContent = text;
      back.disabled = place === 0;
      forward.disabled = place === this.#choices.length - 1;
      this.stage.layers = new Set(layers);
      this.#load(this.#clips[clip]);
    }

    #addChooser(element) {
      const row = pagi.add(element, "div", { className: "pagi-controls" });
      const go = (by) => () => {
        this.#choose(this.#parts.chooser.selectedIndex + by);
        this.#start();
      };
      const button = (textContent, title, by) =>
        pagi.add(row, "button", { type: "button", textContent, title, ariaLabel: title, onclick: go(by) });
      const back = button("\u2039", "Previous trial", -1);
      const chooser = pagi.add(row, "select", { className: "pagi-chooser", ariaLabel: "Trial", onchange: go(0) });
      for (const [trial, , text] of this.#choices) {
        pagi.add(chooser, "option", { textContent: `Trial ${trial}${text && ": "}${text}` });
      }
      const forward = button("\u203a", "Next trial", 1);
      const about = pagi.add(element, "p", { className: "pagi-about" });
      Object.assign(this.#parts, { back, chooser, forward, about });
    }

    #addTimeline(element, first) {
      const row = pagi.add(element, "div", { className: "pagi-controls" });
      const onclick = () => this.play(!this.#request);
      const play = pagi.add(row, "button", { type: "button", className: "pagi-play", onclick });
      const slider = pagi.add(row, "input", { type: "range", min: 0, ariaLabel: "Time" });
      slider.oninput = () => {
        this.play(false);
        this.seek(this.#clip.times[slider.value]);
      };
      const clock = pagi.add(row, "span", { className: "pagi-clock" });
      const speed = pagi.add(row, "select", { ariaLabel: "Speed", title: "Speed" });
      for (const value of [...new Set([...SPEEDS, first])].sort((a, b) => a - b)) {
        pagi.add(speed, "option", { value, textContent: `${value}\u00d7`, selected: value === first });
      }
      Object.assign(this.#parts, { play, slider, clock, speed });
    }

    /** A link to #trial-N, anywhere in the page or in its address, plays that trial. */
    #followLinks(element) {
      const open = (link) => {
        const trial = /^#trial-(-?\d+)$/.exec(link)?.[1];
        if (!trial) return false;
        const place = this.#choices.findIndex(([number]) => number === Number(trial));
        element.scrollIntoView({ block: "center" });
        if (place < 0) {
          this.play(false);
          this.#parts.note.textContent = `Trial ${trial} is not in this page. pagi render --trial ${trial} shows it.`;
        } else {
          this.#choose(place);
          this.#start();
        }
        return true;
      };
      document.addEventListener("click", (event) => {
        const href = event.target.closest("a")?.href;
        if (href && open(href.baseVal ?? new URL(href).hash)) event.preventDefault();
      });
      for (const event of ["load", "hashchange"]) addEventListener(event, () => open(location.hash));
    }
  };

  const script = document.currentScript;
  const data = JSON.parse(script.previousElementSibling.textContent);
  pagi.player = new pagi.Player(script.parentElement, ...data);
}
