// The log. A line that keeps coming stands still in a list of its own, and joins the rest later.
{
  const MARKS = { command: "\u2192", reply: "\u2190", event: "\u25c6", error: "\u2715", remark: "!", operator: "\u203a" };
  const MOST_ROWS = 300; // of ordinary traffic, and as many of all that stands out
  const REPEATS = 4; // within a second of each other, after which a line counts as repeating
  const QUIET_MS = 1100;

  /** A JSON line's values. Its keys, and a request's unused members, would push them out of sight. */
  function shortened(line) {
    const values = (value) =>
      value && typeof value === "object" ? Object.values(value).flatMap(values) : [value];
    const rounded = (value) => (typeof value === "number" ? Number(value.toPrecision(6)) : value);
    try {
      const message = JSON.parse(line);
      const isUsed = (member) => !("messageType" in message) || values(member).some(Boolean);
      return Object.values(message).filter(isUsed).flatMap(values).map(rounded).join(" ") || line;
    } catch {
      return line; // in the text dialect, or cut short
    }
  }

  pagi.Log = class {
    frozen = false;
    #history;
    #repeating;
    #rows = new Map(); // by the entry's number
    #unshown = new Map();

    constructor(history, repeating) {
      this.#history = history;
      this.#repeating = repeating;
      setInterval(() => this.add([]), 500);
    }

    add(entries) {
      for (const entry of entries) this.#unshown.set(entry.number, entry);
      if (this.frozen) {
        const excess = Math.max(0, this.#unshown.size - 10 * MOST_ROWS);
        for (const number of [...this.#unshown.keys()].slice(0, excess)) this.#unshown.delete(number);
        return;
      }
      const list = this.#history;
      const wasAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 24;
      for (const entry of this.#unshown.values()) this.#show(entry);
      this.#unshown.clear();
      for (const row of [...this.#repeating.children]) {
        if (performance.now() - row.changedAt > QUIET_MS) list.append(row);
      }
      this.#trim(list.querySelectorAll(".command, .reply"));
      this.#trim(list.querySelectorAll("li:not(.command, .reply)"));
      this.#trim(this.#repeating.children);
      if (wasAtEnd) list.scrollTop = list.scrollHeight;
    }

    clear() {
      for (const row of this.#rows.values()) row.remove();
      this.#rows.clear();
      this.#unshown.clear();
    }

    #show(entry) {
      const row = this.#rows.get(entry.number) ?? this.#newRow(entry);
      Object.assign(row, { entry, changedAt: performance.now() });
      this.#fill(row);
      if (entry.count >= REPEATS && row.parentNode !== this.#repeating) {
        const next = [...this.#repeating.children].find((other) => other.entry.number > entry.number);
        this.#repeating.insertBefore(row, next ?? null);
      }
    }

    #newRow({ number, kind, note }) {
      const row = pagi.add(this.#history, "li", { className: kind });
      pagi.add(row, "time");
      pagi.add(row, "i", { textContent: MARKS[kind], title: kind });
      pagi.add(row, "span", { className: "text" });
      pagi.add(row, "span", { className: "count" });
      pagi.add(row, "small", { textContent: note });
      row.onclick = () => {
        if (!getSelection().isCollapsed) return;
        row.classList.toggle("open");
        this.#fill(row);
      };
      this.#rows.set(number, row);
      return row;
    }

    #fill(row) {
      const [time, , text, count] = row.children;
      const { entry } = row;
      time.textContent = entry.time.toFixed(2);
      text.textContent = row.classList.contains("open") ? entry.text : shortened(entry.text);
      count.textContent = entry.count > 1 ? `\u00d7${entry.count.toLocaleString("en")}` : "";
    }

    #trim(rows) {
      for (const row of [...rows].slice(0, -MOST_ROWS)) {
        this.#rows.delete(row.entry.number);
        row.remove();
      }
    }
  };
}
