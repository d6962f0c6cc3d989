// Without scripts, every auction of a game is shown at once.
for (const witness of document.querySelectorAll(".witness")) {
  const steps = witness.querySelector(".steps");
  if (!steps) continue;
  const frames = [...witness.querySelectorAll(".frame")];
  const stops = [...steps.querySelectorAll("[data-to]")];
  const [back, next] = steps.querySelectorAll("[data-by]");
  let current;
  const show = (wanted) => {
    current = Math.min(Math.max(wanted, 0), frames.length - 1);
    frames.forEach((frame, at) => frame.classList.toggle("away", at !== current));
    stops.forEach((stop, at) => stop.setAttribute("aria-current", at === current));
    back.disabled = current === 0;
    next.disabled = current === frames.length - 1;
  };
  steps.addEventListener("click", ({ target }) => {
    const { to, by } = target.dataset;
    if (to || by) show(to ? Number(to) : current + Number(by));
    if (target.disabled) stops[current].focus(); // or the focus would be lost
  });
  steps.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(to);
    stops[current].focus();
  });
  witness.classList.add("stepped");
  steps.hidden = false;
  show(Number(witness.dataset.start));
}
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
