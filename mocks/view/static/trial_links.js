// Links to #trial-N. In a plot, the tooltip and the click both mean the mark nearest the pointer.
{
  const REACH = 16; // pixels from a mark's centre, which is about a fingertip

  const trialOf = (address) => /#trial-(\d+)$/.exec(address ?? "")?.[1];
  const trialOfLink = (link) => trialOf(link?.href.baseVal ?? link?.getAttribute("href"));

  const nearestMark = ({ target, clientX, clientY }) => {
    let nearest;
    for (const link of target.closest("svg")?.querySelectorAll("a") ?? []) {
      const { left, top, width, height } = link.getBoundingClientRect();
      const [x, y] = [left + width / 2, top + height / 2];
      const distance = Math.hypot(x - clientX, y - clientY);
      const trial = distance <= (nearest?.distance ?? REACH) && trialOfLink(link);
      if (trial) nearest = { trial, x, y, distance };
    }
    return nearest;
  };

  /** Calls `open(trial)` when such a link is followed. `describe(trial)` gives a tooltip's text. */
  pagi.followTrialLinks = (open, describe) => {
    const ring = pagi.add(document.body, "div", { className: "pagi-ring", hidden: true });
    const tip = pagi.add(document.body, "div", { className: "pagi-mark-tip", role: "tooltip", hidden: true });
    const show = (mark) => {
      ring.hidden = tip.hidden = !mark;
      document.body.classList.toggle("pagi-pointing", Boolean(mark));
      if (!mark) return;
      tip.textContent = describe(Number(mark.trial));
      const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
      const above = mark.y - tip.offsetHeight - 14;
      tip.style.left = `${Math.max(8, Math.min(mark.x - tip.offsetWidth / 2, room))}px`;
      tip.style.top = `${above > 0 ? above : mark.y + 24}px`;
      Object.assign(ring.style, { left: `${mark.x}px`, top: `${mark.y}px` });
    };

    // Not "pointermove", whose fractions of a pixel could point at another mark than the click's.
    document.addEventListener("mousemove", (event) => show(nearestMark(event)));
    document.addEventListener("scroll", () => show(), { passive: true });
    document.addEventListener("click", (event) => {
      const isPointed = event.detail > 0 && event.target.closest("svg");
      const trial = isPointed ? nearestMark(event)?.trial : trialOfLink(event.target.closest("a"));
      if (!trial) return;
      event.preventDefault();
      show();
      open(Number(trial));
    });
    // A keyboard reaches a trial by its number, and should not have to pass a thousand marks.
    const start = () => {
      for (const link of document.querySelectorAll("svg a")) link.setAttribute("tabindex", -1);
      followAddress();
    };
    const followAddress = () => trialOf(location.hash) && open(Number(trialOf(location.hash)));
    addEventListener("DOMContentLoaded", start);
    addEventListener("hashchange", followAddress);
  };
}
