// The live page: its connection to the simulator, and the operator's controls.
{
  const $ = (id) => document.getElementById(id);
  const stage = new pagi.Stage($("stage"), { layers: ["detailed", "peripheral", "touch"] });
  const log = new pagi.Log($("history"), $("repeating"));
  pagi.stage = stage;
  let socket, decoder, world, status, lost;
  let unpainted = 0;
  let framed = false;
  let placing = false;

  function send(what, details = {}) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: what, ...details }));
  }

  function connect() {
    socket = new WebSocket(`ws://${location.host}/socket`);
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = ({ reason }) => {
      lost = reason || "The simulator has stopped. This page goes on if one starts at this address.";
      status = null;
      unpainted = 0;
      showStatus();
      setTimeout(connect, 2000);
    };
  }

  function receive(news) {
    if (news.world) return begin(news.world);
    if (news.picture) stage.picture = decoder.decode(news.picture);
    if (news.camera) {
      stage.camera = withRoomAbove(news.camera);
      if (!framed) stage.fit();
      framed = true;
    }
    if (news.log) log.add(news.log);
    if (news.status) {
      ({ status } = news);
      showStatus();
    }
    if ("time" in news) $("time").textContent = `${news.time.toFixed(2)} s`;
    // A hidden tab gets no animation frames, so it stops asking.
    if (!unpainted++) requestAnimationFrame(paint);
  }

  /** Things are dropped from above, so that is where most of any spare height goes. */
  function withRoomAbove([x, y, width, height]) {
    const spare = Math.max(0, (width * stage.view.height) / stage.view.width - height);
    return [x, y + 0.35 * spare, width, height + spare];
  }

  function paint() {
    stage.paint();
    for (; unpainted; unpainted--) send("next");
  }

  function begin(introduction) {
    world = introduction;
    decoder = new pagi.Decoder();
    lost = null;
    log.clear();
    const pace = world.lockstep ? "in lockstep: only commands move time" : "at PAGI World's pace";
    $("world").textContent = `${world.dialect === "json" ? "JSON" : "Text"} dialect, ${pace}`;
    $("item").replaceChildren(...world.items.map((name) => new Option(name)));
    sendSenses();
  }

  function showStatus() {
    const count = status?.controllers;
    $("controls").disabled = !status;
    $("stage").classList.toggle("stale", !status);
    $("controllers").classList.toggle("connected", count > 0);
    $("controllers").textContent = !status
      ? "Not connected"
      : `${count || "No"} controller${count > 1 ? "s" : ""}`;
    showNotice();
    if (!status) return;
    $("pause").textContent = status.paused ? "Resume" : "Pause";
    for (const id of ["states", "reflexes"]) {
      $(`${id}-count`).textContent = status[id].count || "";
      $(id).replaceChildren();
      for (const [name, rule = ""] of status[id].rows) {
        const row = pagi.add($(id), "li");
        pagi.add(row, "b", { textContent: name });
        pagi.add(row, "span", { textContent: rule });
      }
    }
  }

  function notice() {
    if (lost) return ["Not connected.", lost];
    if (placing) return [`Where should the ${$("item").value} go?`, "Click there. Esc cancels."];
    if (!status?.paused) return [];
    return ["Paused.", "Commands wait for their replies until you resume or step."];
  }

  function showNotice() {
    const [title, text] = notice();
    $("notice").hidden = !title;
    $("notice").replaceChildren();
    pagi.add($("notice"), "b", { textContent: title }).after(text ?? "");
  }

  function place(on) {
    placing = on;
    $("drop").setAttribute("aria-pressed", on);
    $("stage").classList.toggle("placing", on);
    if (on) $("stage").querySelector("canvas").focus();
    showNotice();
  }

  function toggle(button, onChange) {
    button.onclick = () => {
      const on = button.getAttribute("aria-pressed") !== "true";
      button.setAttribute("aria-pressed", on);
      onChange(on);
    };
  }

  const sendSenses = () => send("senses", { layers: [...stage.layers] });
  stage.addEventListener("layers", sendSenses);
  stage.addEventListener("pick", ({ detail: { x, y } }) => {
    if (!placing) return;
    send("drop", { name: $("item").value, x: Number(x.toFixed(2)), y: Number(y.toFixed(2)) });
    place(false);
  });
  $("pause").onclick = () => send("pause", { on: !status.paused });
  $("step").onclick = () => send("step");
  $("reset").onclick = () => send("reset");
  $("item").onchange = showNotice;
  toggle($("drop"), place);
  $("typing").onsubmit = (event) => {
    event.preventDefault();
    send("type", { text: $("text").value });
    $("text").value = "";
  };
  toggle($("only-notable"), (on) => $("log").classList.toggle("only-notable", on));
  toggle($("freeze"), (on) => (log.frozen = on));
  $("clear").onclick = () => log.clear();
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") place(false);
    if (event.target.matches("input, select") || event.ctrlKey || event.metaKey) return;
    if (event.key === ".") $("step").click();
    if (event.key === " " && !event.target.matches("button")) {
      event.preventDefault();
      $("pause").click();
    }
  });
  connect();
}
