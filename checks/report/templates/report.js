// Without scripts, every auction of a witness is shown at once.
for (const witness of document.querySelectorAll(".witness:has(.steps)")) {
  const frames = [...witness.querySelectorAll(".frame")];
  const stops = [...witness.querySelectorAll("[data-to]")];
  let current;
  const show = (wanted) => {
    current = Math.min(Math.max(wanted, 0), frames.length - 1);
    frames.forEach((frame, at) => frame.classList.toggle("away", at !== current));
    stops.forEach((stop, at) => stop.setAttribute("aria-current", at === current));
  };
  witness.addEventListener("click", ({ target: { dataset } }) => {
    if (dataset.to) show(Number(dataset.to));
    if (dataset.by) show(current + Number(dataset.by));
  });
  witness.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(to);
  });
  witness.classList.add("stepped");
  witness.querySelector(".steps").hidden = false;
  show(Number(witness.dataset.start));
}
