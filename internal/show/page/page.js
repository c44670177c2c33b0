
// The header and the side panel. Everything from the data goes in through text(), and so stays text.
const data = JSON.parse(document.getElementById("data").textContent);
const { levels, noun } = data, count = d3.format(","), listLength = 100;
const inUnits = (steps, axis) => Float64Array.from(steps, s => data.origin[axis] + s * data.step[axis]);
const map = new DotMap(document.querySelector("canvas"), inUnits(data.x, 0), inUnits(data.y, 1), data.axes);
const state = { level: 0, selected: -1 };

for (let at = levels.length - 1, labels = Int32Array.from(data.leaves); at >= 0; at--) {
  const level = levels[at], parents = data.parents[at];
  Object.assign(level, { labels, parents, largestFirst: d3.sort(level.clusters.keys(), c => -level.clusters[c].size) });
  labels = labels.map(label => label < 0 ? label : parents[label]);
}

const plural = (n, word) => `${count(n)} ${word}${n === 1 ? "" : "s"}`;
const sizeOf = (level, cluster) => (level.estimated ? "≈ " : "") + count(cluster.size);
const dotsOf = (level, label) => d3.range(level.labels.length).filter(dot => level.labels[dot] === label);
const percent = share => `${100 * share}%`;

// go shows a level, and one of its clusters unless selected is -1.
function go(at, selected = -1, ringed = undefined) {
  const level = levels[at], cluster = level.clusters[selected];
  Object.assign(state, { level: at, selected });
  d3.selectAll("#levels button").attr("aria-pressed", l => l === level);
  d3.select("#overview").property("hidden", !!cluster);
  d3.select("#detail").property("hidden", !cluster);
  cluster ? showDetail(at, selected) : showList();
  map.show({ ...level, selected, ringed: ringed ?? cluster?.typical?.map(t => t.dot) ?? [] });
}

function addBadge(parent, label, cluster) {
  parent.append("span").classed("badge", true).style("border-color", cluster.colour).text(label);
}

// addClusters lists clusters of a level, a hundred at a time.
function addClusters(parent, at, labels) {
  const level = levels[at], largest = level.clusters[level.largestFirst[0]].size;
  for (const label of labels.slice(0, listLength)) {
    const cluster = level.clusters[label], row = parent.append("button").classed("cluster", true);
    addBadge(row, label, cluster);
    row.append("span").text(sizeOf(level, cluster)).append("span").classed("bar", true)
      .style("width", percent(cluster.size / largest)).style("background", cluster.colour);
    row.append("span").text(cluster.caption ?? "");
    row.on("click", () => {
      go(at, label);
      // Among many, a cluster is a speck.
      if (level.clusters.length > 50) map.focus(dotsOf(level, label));
    });
  }
  if (labels.length > listLength) {
    const more = parent.append("button").classed("link", true).text(`Show more of the other ${count(labels.length - listLength)}`);
    more.on("click", () => (more.remove(), addClusters(parent, at, labels.slice(listLength))));
  }
}

function showList() {
  const level = levels[state.level], list = d3.select("#list").text("");
  const query = d3.select("#search").property("value").trim().toLowerCase();
  const has = text => text.toLowerCase().includes(query);
  const matches = label => !query || String(label) === query || level.clusters[label].traits?.some(t => has(t.text));
  const dot = query ? data.names.findIndex(name => name.toLowerCase() === query) : -1;
  if (dot >= 0) {
    list.append("button").classed("link", true).text(`Show the ${noun} ${data.names[dot]}`)
      .on("click", () => (go(state.level, level.labels[dot], [dot]), map.focus([dot])));
  }
  const found = level.largestFirst.filter(matches);
  addClusters(list, state.level, found);
  if (!found.length && dot < 0) list.append("p").classed("muted", true).text("Nothing on the page matches.");
}

function addTable(parent, heads, rows) {
  const table = parent.append("table");
  table.append("thead").append("tr").selectAll("th").data(heads).join("th").text(head => head);
  const lines = table.append("tbody").selectAll("tr").data(rows).join("tr");
  lines.selectAll("td").data(row => row.cells).join("td").text(cell => cell);
  return lines;
}

function showDetail(at, label) {
  const level = levels[at], cluster = level.clusters[label], detail = d3.select("#detail").text("");
  detail.append("button").classed("link", true).text("← All clusters").on("click", () => go(at));
  const heading = detail.append("h2");
  addBadge(heading, label, cluster);
  heading.append("span").text((level.estimated ? "About " : "") + plural(cluster.size, noun));
  const facts = [`${d3.format(".2~p")(cluster.size / d3.sum(level.clusters, c => c.size))} of all`];
  if (cluster.inside) facts.push(`${d3.format(".0%")(cluster.inside)} of its edges stay inside`);
  const line = detail.append("p").classed("muted", true).text(facts.join(" · ") + " · ");
  line.append("button").classed("link", true).text("zoom in").on("click", () => map.focus(dotsOf(level, label)));
  const parent = level.parents[label];
  if (parent >= 0) {
    line.append("span").text(" · ");
    line.append("button").classed("link", true).text(`in cluster ${parent} of ${count(levels[at - 1].clusters.length)}`).on("click", () => go(at - 1, parent));
  }

  if (cluster.traits) {
    detail.append("h3").text("What sets it apart");
    addTable(detail, ["", "here", "elsewhere"], cluster.traits.map(t => ({ ...t, cells: [t.text, t.own, t.rest] })))
      .select("td").append("span").classed("bar", true).attr("title", t => `${t.effect} standard deviations`)
      .style("width", t => percent(t.effect / cluster.traits[0].effect)).style("background", cluster.colour);
  } else if (noun === "row") {
    detail.append("h3").text("No single column sets it apart");
  }
  if (cluster.typical) {
    detail.append("h3").text(noun === "node" ? "Central nodes" : "Typical rows").append("small").style("font-weight", 400).text(", ringed on the map");
    const rows = cluster.typical.map(t => ({ ...t, cells: [data.names[t.dot], ...t.values ?? []] }));
    addTable(detail.append("div").classed("typical", true), [noun, ...cluster.columns ?? []], rows)
      .on("mouseenter", (_, t) => showTip(t.dot)).on("mouseleave", () => showTip());
  }
  addParts(detail, at, label);
}

// addParts lists a cluster's parts at the first level that divides it.
function addParts(detail, at, label) {
  let parts = [label];
  while (parts.length === 1 && ++at < levels.length) {
    const { largestFirst, parents } = levels[at], [whole] = parts;
    parts = largestFirst.filter(part => parents[part] === whole);
  }
  if (parts.length < 2) return;
  detail.append("h3").text(`Its ${count(parts.length)} parts among ${count(levels[at].clusters.length)} clusters`);
  addClusters(detail.append("div").attr("id", "parts"), at, parts);
}

function showTip(dot) {
  const tip = d3.select("#tip").property("hidden", dot === undefined).text("");
  map.canvas.style.cursor = dot === undefined ? "grab" : "pointer";
  if (dot === undefined) return;
  const level = levels[state.level], label = level.labels[dot], [x, y] = map.onScreen(dot);
  tip.append("b").text(`${noun} ${data.names[dot]}`);
  // Confidence is that of the fit's own level.
  const sure = data.confidence && level.chosen && label >= 0 ? `, confidence ${data.confidence[dot].toFixed(2)}` : "";
  tip.append("p").text(label < 0 ? "in no cluster" : `cluster ${label}${sure}`);
  tip.append("p").style("color", "#ccc").text(level.clusters[label]?.caption ?? "");
  const { offsetWidth: width, offsetHeight: height } = tip.node();
  tip.style("left", `${x + 12 + width < map.width ? x + 12 : x - 12 - width}px`).style("top", `${Math.min(y + 12, map.height - height)}px`);
}

document.title = data.title;
d3.select("#title").text(data.title);
d3.select("#headline").text(data.headline);
d3.select("#levels").selectAll("button").data(levels).join("button").text(level => count(level.clusters.length))
  .attr("title", level => `support ${level.support.toFixed(2)}${level.chosen ? "; the level of the labels" : ""}`)
  .on("click", (_, level) => go(levels.indexOf(level)))
  .append("span").classed("bar", true).style("width", level => percent(level.support / (d3.max(levels, l => l.support) || 1)));
d3.select("#search").on("input", showList);
d3.select("#reset").on("click", () => (go(state.level), map.focus()));
d3.select(map.canvas)
  .on("pointermove", event => showTip(event.buttons ? undefined : map.dotAt(d3.pointer(event))))
  .on("pointerleave.tip wheel.tip", () => showTip())
  .on("click", event => go(state.level, levels[state.level].labels[map.dotAt(d3.pointer(event))]));
d3.select(document).on("keydown", event => event.key === "Escape" && go(state.level));
go(levels.findIndex(level => level.chosen));
