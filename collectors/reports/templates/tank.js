// Plays the chosen trials. All data comes from the page's own elements, so this text never varies.

const tank = document.querySelector("#tank");
const plot = document.querySelector("#outcomes .chart");
const button = tank.querySelector("button");
const slider = tank.querySelector("input");
const choosers = [...tank.querySelectorAll("select")];
const marks = [...plot.querySelectorAll("[data-trial]")];
const numbers = (text) => text.split(" ").map(Number);
let nextFrame;

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

function drawLane(chooser, seconds) {
  const { square, colour, rises } = chooser.selectedOptions[0].dataset;
  const [x, y, side] = numbers(square);
  const path = numbers(rises);
  const rise = path[Math.round(seconds / tank.dataset.step)] ?? path.at(-1);
  const [start, object] = document.getElementById(`lane-${chooser.name}`).children;
  const transform = `translate(0 ${rise / tank.dataset.partsOfAUnit})`;
  setAttributes(start, { x, y, width: side, height: side });
  setAttributes(object, { x, y, width: side, height: side, fill: colour, transform });

  const mark = marks.find((mark) => mark.dataset.trial === chooser.value);
  const ring = document.getElementById(`ring-${chooser.name}`);
  setAttributes(ring, { cx: mark.getAttribute("x"), cy: mark.getAttribute("y"), r: 9 });
}

function show(seconds) {
  slider.value = seconds;
  tank.querySelector("output").value = `${slider.valueAsNumber.toFixed(2)} s`;
  for (const chooser of choosers) drawLane(chooser, slider.valueAsNumber);
}

function pauseAt(seconds) {
  cancelAnimationFrame(nextFrame);
  button.textContent = "Play";
  show(seconds);
}

function playFrom(seconds) {
  pauseAt(seconds);
  button.textContent = "Pause";
  const released = performance.now() - 1000 * seconds;
  nextFrame = requestAnimationFrame(function advance() {
    const now = (performance.now() - released) / 1000;
    if (now >= slider.max) return pauseAt(slider.max);
    show(now);
    nextFrame = requestAnimationFrame(advance);
  });
}

// The nearest mark is taken, since a finger is much wider than one.
function watchNearest({ clientX, clientY }) {
  const distances = marks.map((mark) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  });
  const { trial } = marks[distances.indexOf(Math.min(...distances))].dataset;
  const option = [...tank.querySelectorAll("option")].find((option) => option.value === trial);
  if (!option) return;
  option.selected = true;
  tank.querySelector("svg").scrollIntoView({ block: "nearest" });
  playFrom(0);
}

button.onclick = () => {
  const seconds = slider.valueAsNumber;
  if (button.textContent === "Pause") pauseAt(seconds);
  else playFrom(seconds < slider.max ? seconds : 0);
};
slider.oninput = () => pauseAt(slider.valueAsNumber);
plot.onclick = watchNearest;
window.onbeforeprint = () => pauseAt(slider.max);
for (const chooser of choosers) {
  chooser.onchange = () => playFrom(0);
  chooser.disabled = false;
}
for (const control of document.querySelectorAll(".player, .hint")) control.hidden = false;
pauseAt(slider.max);

// Play once when the tank comes into view, unless the reader has asked for less motion.
if (!matchMedia("(prefers-reduced-motion)").matches) {
  const onView = ([{ isIntersecting }], observer) => {
    if (!isIntersecting) return;
    observer.disconnect();
    playFrom(0);
  };
  new IntersectionObserver(onView, { threshold: 0.8 }).observe(tank.querySelector("svg"));
}
