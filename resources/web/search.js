// The search box over the map. It gives a function that brings an open list up to date.

function setUpSearch(source, chosen) {
  const { search: box, found: list } = parts;
  const hear = latestOnly();
  let places = [];
  let at = 0;

  function show(found) {
    places = found ?? [];
    const rows = places.map((place, index) =>
      make(
        "li",
        { id: `found-${index}`, role: "option", "aria-selected": index === at, onclick: () => take(place) },
        make("bdi", {}, place.name),
        make("span", { class: "muted" }, place.about),
      ),
    );
    fill(list, rows.length ? rows : make("li", { class: "muted" }, "Nothing that the crew knows of."));
    list.hidden = !found;
    box.setAttribute("aria-expanded", Boolean(found));
    box.setAttribute("aria-activedescendant", rows[at]?.id ?? "");
    rows[at]?.scrollIntoView({ block: "nearest" });
  }

  function take(place) {
    box.value = "";
    // On a phone the keyboard should go away. At a desk the arrows should move the map.
    if (matchMedia("(pointer: coarse)").matches) box.blur();
    else parts.map.focus();
    chosen(place);
  }

  const asking = () => (box.value.trim() ? source.ask("search", { text: box.value }) : Promise.resolve(null));
  for (const event of ["input", "focus"]) {
    box.addEventListener(event, () => {
      at = 0;
      hear(asking(), show);
    });
  }
  box.addEventListener("blur", () => hear(Promise.resolve(null), show));
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && places.length) {
      event.preventDefault();
      at = (at + step + places.length) % places.length;
      show(places);
    } else if (event.key === "Enter") {
      // The list may not have caught up with the typing.
      hear(asking(), (found) => (found?.[at] ? take(found[at]) : show(found)));
    }
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would close the list first
  return () => list.hidden || hear(asking(), show);
}
