// Uses a page as a visitor does, and leaves a verdict on its root element.
const one = selector => document.querySelector(selector), all = selector => [...document.querySelectorAll(selector)];
const settle = () => new Promise(done => setTimeout(done, 600));

function expect(ok, what) {
  if (!ok) throw new Error(`expected ${what}`);
}

function point(type, dot, extra = {}) {
  const box = map.canvas.getBoundingClientRect(), [x, y] = map.onScreen(dot), Kind = type === "wheel" ? WheelEvent : PointerEvent;
  map.canvas.dispatchEvent(new Kind(type, { clientX: box.left + x, clientY: box.top + y, bubbles: true, view: window, ...extra }));
}

function search(text) {
  one("#search").value = text;
  one("#search").dispatchEvent(new Event("input"));
}

// inkOf counts the pixels near a colour.
function inkOf(colour) {
  const { r, g, b } = d3.rgb(colour), { data } = map.context.getImageData(0, 0, map.canvas.width, map.canvas.height);
  return d3.sum(d3.range(0, data.length, 4), at => Math.hypot(data[at] - r, data[at + 1] - g, data[at + 2] - b) < 20);
}

async function nestedClusters() {
  const level = levels[state.level], [own, other] = [0, 1].map(dot => level.clusters[level.labels[dot]].colour);
  expect(all("#list .cluster").length === 3, "three clusters in the list");
  expect(level.clusters.every(cluster => inkOf(cluster.colour) > 500), "every cluster on the map");

  point("pointermove", 0);
  expect(/^row <\/script><!--<img src=x>\d+cluster \d, confidence \d\.\d\d/.test(one("#tip").textContent), "an id, a cluster and a confidence on hover");

  const inkOfOther = inkOf(other);
  point("click", 0);
  await settle();
  expect(one("#detail h2").textContent === `${level.labels[0]}400 rows`, "the clicked cluster's number and size");
  expect(/^high <img.*>0$/.test(one("#detail td").textContent), "its own column first");
  expect(all(".typical tbody tr").length === 5, "five typical rows");
  expect(inkOf(own) > 500 && inkOf(other) < inkOfOther / 4, "the other clusters to fade");
  expect(all("#parts .cluster").length === 2, "its two parts");
  one("#parts .cluster").click();
  expect(one("#levels [aria-pressed=true]").textContent === "6" && /200 rows/.test(one("#detail h2").textContent), "a part, at its level");

  all("#levels button").find(button => button.textContent === "3").click();
  expect(one("#detail").hidden && all("#list .cluster").length === 3, "the level of three again");

  const apart = () => Math.hypot(...map.onScreen(0).map((v, axis) => v - map.onScreen(1)[axis])), before = apart();
  point("wheel", 0, { deltaY: -500 });
  expect(apart() > 1.9 * before, "the wheel to zoom in");
  one("#reset").click();
  await settle();
  expect(Math.abs(apart() - before) < 1, "the whole map again");
  expect(!one("img") && document.title === "</title><b>title", "names and ids to stay text");
}

async function manyClusters() {
  expect(all("#list .cluster").length === 100, "the list to begin with a hundred");
  search("word1234x");
  expect(all("#list .cluster").length === 1, "one cluster for its word");
  one("#list .cluster").click();
  await settle();
  expect(one("#detail .badge").textContent === "1234" && map.transform.k > 10, "that cluster, zoomed in");
  one("#detail .link").click();
  search("id4077");
  one("#list .link").click();
  expect(one("#detail .badge").textContent === "77", "the cluster of an id");
}

async function visit(scenario) {
  await settle();
  await scenario().catch(fault => faults.push(fault.message));
  document.documentElement.dataset.verdict = faults.join("; ") || "passed";
}
