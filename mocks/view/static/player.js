// Play recorded clips on a stage: a timeline, and a chooser if there are trials to choose from.
{
  const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10];
  const UNDER_BUTTONS = 1 / 6; // the share of the stage's height that its buttons may cover

  /**
   * Fills an element. The options:
   *   speed, follow  how it starts
   *   senses         the sense layers that the pictures hold
   *   layers         those that are switched on at first
   *   embedded       it is part of a longer page, and waits to be started
   *   recording      the file's name, for the command that shows a trial which has no clip
   * A choice is [trial, clip, layers], and a clip is {times, frames, camera, doubt}. `trials` is
   * {first, last, texts}, where `texts` gives a trial's values by its number.
   */
  pagi.Player = class {
    stage;
    #clips;
    #choices;
    #trials;
    #trial;
    #recording;
    #clip;
    #time = 0; // in milliseconds of the world's
    #request = 0; // for the next animation frame, while it plays
    #parts = {};

    constructor(element, options, choices, trials, clips) {
      const { speed = 1, follow = false, senses = [], layers = [], embedded = false } = options;
      const decoder = new pagi.Decoder();
      this.#clips = clips.map(({ frames, ...clip }) => ({
        ...clip,
        pictures: frames.map((frame) => decoder.decode(frame)),
      }));
      this.#choices = new Map(choices.map(([trial, ...choice]) => [trial, choice]));
      this.#trials = trials;
      this.#recording = options.recording;
      element.classList.add("pagi-playable");
      if (choices.length) this.#addChooser(element);
      const screen = pagi.add(element, "div", { className: "pagi-screen" });
      this.#parts.absent = pagi.add(screen, "p", { className: "pagi-absent", hidden: true });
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
      if (choices.length) this.#choose(choices[0][0]);
      else this.#load(this.#clips[0]);
      this.stage.follow(follow);
      if (!embedded) return void this.#start();
      const open = (trial) => {
        this.#open(trial);
        element.scrollIntoView({ block: "center" });
      };
      pagi.followTrialLinks(open, (trial) => this.#describe(trial));
    }

    play(on) {
      cancelAnimationFrame(this.#request);
      this.#request = 0;
      const [button, { times }] = [this.#parts.play, this.#clip];
      button.ariaLabel = button.title = on ? "Pause" : "Play";
      button.classList.toggle("pagi-playing", on);
      if (!on || button.disabled) return void button.classList.remove("pagi-playing");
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
      const [x, y, width, height] = clip.camera;
      const headroom = height / (1 - UNDER_BUTTONS) - height;
      this.#clip = clip;
      slider.max = clip.times.length - 1;
      tag.hidden = !clip.doubt;
      note.textContent = clip.doubt
        ? `A reconstruction: ${clip.doubt}. Each body is put where the world reported it.`
        : "Exact: these pictures come from running the recording again, and every reading matched.";
      this.stage.fit([x, y + headroom / 2, width, height + headroom]);
      this.seek(0);
      this.play(false);
    }

    #describe(trial) {
      const text = this.#trials.texts[trial];
      return text ? `Trial ${trial}: ${text}` : `Trial ${trial}`;
    }

    #open(trial) {
      this.#choose(trial);
      this.#start();
    }

    #choose(trial) {
      const { number, back, forward, about, absent, play, slider, clock, note } = this.#parts;
      const { first, last } = this.#trials;
      const exists = Number.isInteger(trial) && first <= trial && trial <= last;
      const choice = this.#choices.get(trial);
      if (exists) number.value = this.#trial = trial;
      about.textContent = exists ? this.#describe(trial) : `Type a whole number from ${first} to ${last}.`;
      back.disabled = this.#trial === first;
      forward.disabled = this.#trial === last;
      absent.hidden = Boolean(choice);
      play.disabled = slider.disabled = !choice;
      if (choice) {
        this.stage.layers = new Set(choice[1]);
        this.#load(this.#clips[choice[0]]);
        return;
      }
      this.play(false);
      note.textContent = clock.textContent = "";
      absent.textContent = exists
        ? `This page has no pictures of trial ${trial}. To watch it, type this in a terminal:`
        : "There is no such trial.";
      const command = `pagi render ${this.#recording} trial-${trial}.html --trial ${trial}`;
      if (exists) pagi.add(absent, "code", { textContent: command });
    }

    #addChooser(element) {
      const row = pagi.add(element, "div", { className: "pagi-controls" });
      const button = (textContent, title, by) => {
        const onclick = () => this.#open(this.#trial + by);
        return pagi.add(row, "button", { type: "button", textContent, title, ariaLabel: title, onclick });
      };
      const back = button("\u2039", "Previous trial", -1);
      pagi.add(row, "span", { textContent: "Trial" });
      // A text box, since the wheel would change the value of a number box.
      const number = pagi.add(row, "input", { className: "pagi-number", inputMode: "numeric", ariaLabel: "Trial" });
      number.style.width = `${String(this.#trials.last).length + 4}ch`;
      number.onfocus = () => number.select();
      number.onchange = () => this.#open(Number(number.value.replace(/[\s,](?=\d{3})/g, "")));
      pagi.add(row, "span", { textContent: `of ${this.#trials.last.toLocaleString("en")}` });
      const forward = button("\u203a", "Next trial", 1);
      const about = pagi.add(element, "p", { className: "pagi-about", role: "status" });
      Object.assign(this.#parts, { back, number, forward, about });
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
      // A finger that lands on the slider may only mean to scroll. The browser then cancels it.
      slider.onpointerdown = () => {
        const before = this.#time;
        slider.onpointercancel = () => this.seek(before);
      };
      const clock = pagi.add(row, "span", { className: "pagi-clock" });
      const speed = pagi.add(row, "select", { ariaLabel: "Speed", title: "Speed" });
      for (const value of [...new Set([...SPEEDS, first])].sort((a, b) => a - b)) {
        pagi.add(speed, "option", { value, textContent: `${value}\u00d7`, selected: value === first });
      }
      Object.assign(this.#parts, { play, slider, clock, speed });
    }
  };

  const script = document.currentScript;
  const data = JSON.parse(script.previousElementSibling.textContent);
  pagi.player = new pagi.Player(script.parentElement, ...data);
}
