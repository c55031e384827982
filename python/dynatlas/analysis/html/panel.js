// The side panel, the controls and the pointer. It runs after viewer.js, in one module.
const $ = (id) => document.getElementById(id);
const BATCH = 50;
const MOST_MATCHES = 10;
const LARGEST_SCALE = 64;

// An element from "tag.class", its properties, and children that are nodes or text.
function element(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const { color, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest, { className: classes.join(" ") });
  if (color) node.style.setProperty("--color", color);
  node.append(...children);
  return node;
}
const text = (selector, content) => element(selector, {}, content);
const times = ([width, height]) => `${width} × ${height}`;

const panes = data.views.map((view) => {
  const pane = new Pane(view, element("canvas", {}));
  const figures = text("small", `${percent(view.occupancy)} occupied · ${view.memory}`);
  pane.caption = element("p", {}, text("b", view.label), figures);
  pane.node = element("div.pane", {}, pane.canvas, pane.caption);
  return pane;
});
const [before, after] = data.views;
const shownPanes = () => panes.filter((pane) => !pane.node.hidden);
const allPages = panes.flatMap((pane) => pane.pages);

// Camera

let request = 0;
let fitted = true;
let smallestScale = 0;

function redraw() {
  $("zoom").value = `${(100 * state.scale).toFixed(state.scale < 0.1 ? 1 : 0)}%`;
  cancelAnimationFrame(request);
  request = requestAnimationFrame(() => shownPanes().forEach((pane) => pane.draw()));
}

// Centres each pane on its box, at one scale, so that sizes can be compared by eye.
function show(boxOf, fill = 1) {
  const boxes = shownPanes().map((pane) => [pane, boxOf(pane)]);
  const found = boxes.filter(([, box]) => box);
  const scales = found.map(([pane, box]) => fill * pane.scaleFor(box.width, box.height));
  state.scale = Math.min(LARGEST_SCALE / 4, ...scales);
  for (const [pane, box] of boxes) pane.centre(box ?? found[0][1]);
  fitted = false;
  redraw();
}

// Shows everything, with the panes side by side unless they are much larger one above the other.
function fit() {
  const [beside, above] = ["row", "column"].map((direction) => {
    $("panes").style.flexDirection = direction;
    show((pane) => pane.arrange());
    return state.scale;
  });
  if (above < 1.25 * beside) $("panes").style.flexDirection = "row";
  show((pane) => pane.arrange());
  [fitted, smallestScale] = [true, state.scale / 4];
}

function zoom(factor, x = panes[0].canvas.clientWidth / 2, y = panes[0].canvas.clientHeight / 2) {
  const scale = Math.min(Math.max(state.scale * factor, smallestScale), LARGEST_SCALE);
  const kept = 1 - scale / state.scale;
  state.scale = scale;
  pan((pane) => [(x - pane.x) * kept, (y - pane.y) * kept]);
}

function pan(shiftOf) {
  for (const pane of panes) {
    const [x, y] = shiftOf(pane);
    Object.assign(pane, { x: pane.x + x, y: pane.y + y });
  }
  fitted = false;
  redraw();
}

function showFrame(key) {
  if (!panes[0].find(key)) return;
  state.selected = key;
  show((pane) => {
    const frame = pane.find(key);
    return frame && { ...frame, x: frame.page.x + frame.x, y: frame.page.y + frame.y };
  }, 0.4);
}

// Pointer

const findingsOf = new Map();
for (const { severity, items } of data.findings)
  for (const [file, name, message] of items) {
    const key = keyOf(file, name);
    if (!findingsOf.has(key)) findingsOf.set(key, []);
    findingsOf.get(key).push({ severity, message });
  }

function describeFrame(pane, [frame, ...others]) {
  const upright = frame.turns % 2 ? [frame.height, frame.width] : [frame.width, frame.height];
  const facts = [`${times(upright)} at ${frame.x}, ${frame.y}`];
  if (`${upright}` !== `${frame.source}`) facts.push(`trimmed from ${times(frame.source)}`);
  if (frame.turns) facts.push(`turned ${90 * frame.turns}°`);
  const lines = [text("b", frame.name), text("small", facts.join(" · "))];
  const names = others.slice(0, 3).map(({ name }) => name);
  if (others.length > 3) names.push(`${others.length - 3} more`);
  if (names.length) lines.push(text("small", `Also here: ${names.join(", ")}`));
  const findings = pane === panes[0] && findingsOf.get(keyOf(frame.page.file, frame.name));
  for (const { severity, message } of (findings || []).slice(0, MOST_MATCHES)) {
    const dot = element("i.round", { color: `var(--${severity})` });
    lines.push(element("div.row", {}, dot, text("span.name", message)));
  }
  return lines;
}

function hover(pane, event) {
  const hit = event && pane.pick(event.offsetX, event.offsetY);
  const key = hit?.frames.length ? keyOf(hit.page.file, hit.frames[0].name) : null;
  if (key !== state.hovered) redraw();
  state.hovered = key;
  const tooltip = Object.assign($("tooltip"), { hidden: !hit });
  if (!hit) return;
  const { name, color } = data.classes[hit.page.classAt(hit.x, hit.y)];
  const texel = [
    element("i", { color }),
    text("span.name", name),
    text("small", `${hit.x}, ${hit.y}`),
  ];
  const lines = key ? describeFrame(pane, hit.frames) : [];
  tooltip.replaceChildren(...lines, element("div.row", {}, ...texel));
  const beside = (at, size, limit) =>
    `${Math.max(at + 16 + size > limit ? at - 12 - size : at + 16, 0)}px`;
  tooltip.style.left = 0; // So that the window's edge does not squeeze it while it is measured.
  tooltip.style.top = beside(event.clientY, tooltip.offsetHeight, innerHeight);
  tooltip.style.left = beside(event.clientX, tooltip.offsetWidth, innerWidth);
}

function listenToPointer(pane) {
  const { canvas } = pane;
  let last = null;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture((last = event).pointerId);
    hover(pane, event);
  };
  canvas.onpointerup = canvas.onpointercancel = () => (last = null);
  canvas.onpointerleave = () => hover(pane);
  canvas.onpointermove = (event) => {
    if (event.pointerId !== last?.pointerId) return hover(pane, event);
    pan(() => [event.clientX - last.clientX, event.clientY - last.clientY]);
    hover(pane);
    last = event;
  };
  canvas.ondblclick = () => (state.hovered ? showFrame(state.hovered) : fit());
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
  };
}

// Search

function search() {
  const query = $("search").value.trim().toLowerCase();
  const matches = !query
    ? []
    : panes[0].pages.flatMap((page) =>
        page.names.flatMap((name, index) =>
          name.toLowerCase().includes(query) ? page.frame(index) : [],
        ),
      );
  matches.sort((a, b) => (b.name.toLowerCase() === query) - (a.name.toLowerCase() === query));
  state.lit = query ? new Set(matches.map(({ name }) => name)) : null;
  state.selected = null;
  const rows = matches.slice(0, MOST_MATCHES).map(({ page, name, source }) => {
    const onclick = () => {
      showFrame(keyOf(page.file, name));
      document.activeElement.blur();
    };
    return element(
      "button.row",
      { onclick },
      text("span.name", name),
      text("small", times(source)),
    );
  });
  const count = `${matches.length.toLocaleString("en")} match${matches.length === 1 ? "" : "es"}`;
  Object.assign($("matches"), { hidden: !query }).replaceChildren(text("small", count), ...rows);
  redraw();
}

// Side panel

// Appends rows a batch at a time, as there may be tens of thousands.
function list(parent, items, rowOf, start = 0) {
  parent.append(...items.slice(start, start + BATCH).map(rowOf));
  const rest = items.length - start - BATCH;
  const onclick = ({ target }) => {
    target.remove();
    list(parent, items, rowOf, start + BATCH);
  };
  if (rest > 0) parent.append(element("button.row.more", { onclick }, `${rest} more`));
}

function toggle(button, on, change) {
  button.ariaPressed = on;
  button.onclick = () => {
    change((button.ariaPressed = on = !on));
    redraw();
  };
  return button;
}

function fillFigures() {
  const figure = (value, label) => element("div", {}, value, text("small", label));
  $("content").append(before.content);
  $("figures").append(
    figure(text("b", percent(before.occupancy)), "occupied"),
    figure(text("b", before.memory), "on the GPU"),
  );
  const saving = text(data.saving ? "b.good" : "b", percent(data.saving));
  if (after) $("figures").append(figure(saving, "a repack saves"));
  const free = `${times(before.largestFree)}, ${percent(before.fragmentation)} fragmented`;
  const rows = [...data.summary, ["Largest free", before.largestFree[0] ? free : "none"]];
  const step = before.pages.reduce((most, page) => Math.max(most, page.step), 1);
  if (step > 1) rows.push(["Shown at", `1/${step} of the resolution; the figures are exact`]);
  $("summary").append(...rows.flatMap(([term, value]) => [text("dt", term), text("dd", value)]));
}

function fillClasses() {
  const largest = Math.max(...data.views.map(({ area }) => area), 1);
  data.views.forEach((view, index) => {
    const parts = data.classes.map(({ color, name }, at) =>
      element("span", {
        style: `width: ${(100 * view.counts[at]) / view.area}%`,
        color,
        title: name,
      }),
    );
    const bar = element("div.bar", { style: `width: ${(100 * view.area) / largest}%` }, ...parts);
    $("bars").append(text("small", after ? ["Before", "After"][index] : "All"), bar);
  });
  if (after) {
    const heads = ["before", "after"].map((head) => text("small.number", head));
    $("classes").append(element("div.row", {}, text("span.name", ""), ...heads));
  }
  data.classes.forEach(({ name, color, meaning }, index) => {
    const shares = data.views.map(({ counts, area }) =>
      text(
        counts[index] ? "span.number" : "span.number.zero",
        percent(counts[index] / (area || 1)),
      ),
    );
    const label = [element("i", { color }), text("span.name", name)];
    const row = element("button.row", { title: meaning }, ...label, ...shares);
    toggle(row, state.painted[index], (on) => {
      state.painted[index] = on;
      allPages.forEach((page) => page.paint());
    });
    $("classes").append(row);
  });
}

function fillFindings() {
  const several = new Set(before.pages.map(({ file }) => file)).size > 1;
  const rowOf = ([file, name, message]) => {
    const where = name === null ? file : several ? `${file}: ${name}` : name;
    const onclick = () => name !== null && showFrame(keyOf(file, name));
    return element("button.row", { onclick }, where, text("small", message));
  };
  for (const { severity, title, items } of data.findings) {
    const parts = [element("i", {}), text("span.name", title), text("b", items.length)];
    const head = element("summary.row", { color: `var(--${severity})`, title: severity }, ...parts);
    list($("findings").appendChild(element("details", {}, head)), items, rowOf);
  }
  if (!data.findings.length) $("findings").append(text("p.good", "None"));
}

function fillPages() {
  list($("pages"), panes[0].pages, (page) => {
    const same = ({ label }) => label === page.label;
    const onclick = () => show((pane) => pane.pages.find(same));
    const size = text("small", times([page.width, page.height]));
    const figures = [size, text("span.number", percent(page.occupancy))];
    return element("button.row", { onclick }, text("span.name", page.label), ...figures);
  });
}

function compare(on) {
  if (after) panes[1].node.hidden = !on;
  panes[0].caption.hidden = !on;
  fit();
}

// Start

fillFigures();
fillClasses();
fillFindings();
fillPages();
for (const page of allPages) await page.load();
$("panes").replaceChildren(...panes.map((pane) => pane.node));
panes.forEach(listenToPointer);

const worthComparing = data.saving >= 0.005;
toggle($("overlay"), true, (on) => (state.overlay = on));
toggle($("outlines"), true, (on) => (state.outlines = on));
toggle($("compare"), worthComparing, compare).hidden = !after;
$("zoom-in").onclick = () => zoom(1.5);
$("zoom-out").onclick = () => zoom(1 / 1.5);
$("fit").onclick = fit;
$("search").oninput = search;
$("search").onkeydown = ({ key }) => {
  if (key === "Enter") $("matches").querySelector("button")?.click();
};
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === $("search")) return;
  event.preventDefault();
  $("search").focus();
});
addEventListener("resize", () => (fitted ? fit() : redraw()));
compare(worthComparing);
document.body.dataset.ready = "";
