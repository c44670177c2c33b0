"use strict";

// DotMap draws the dots on a canvas that can be zoomed, and finds the one under the pointer.
class DotMap {
  // axes has two names, which are empty where the coordinates mean nothing by themselves.
  constructor(canvas, xs, ys, axes) {
    Object.assign(this, { canvas, xs, ys, axes, context: canvas.getContext("2d"), transform: d3.zoomIdentity });
    // In input order, the last class of a sorted file would cover the others.
    this.order = d3.shuffler(d3.randomLcg(0))(Int32Array.from(xs.keys()));
    this.zoom = d3.zoom().scaleExtent([1e-3, 1e4]).on("zoom", ({ transform }) => {
      this.transform = transform;
      this.redraw();
    });
    d3.select(canvas).call(this.zoom);
    this.resize();
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  resize() {
    const { canvas, xs, ys } = this, margin = this.axes[0] ? 56 : 32;
    [this.width, this.height] = [Math.max(canvas.clientWidth, 200), Math.max(canvas.clientHeight, 200)];
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    const spans = [DotMap.bulk(xs), DotMap.bulk(ys)], room = [this.width - 2 * margin, this.height - 2 * margin];
    let units = spans.map(([lo, hi], i) => (hi - lo || 1) / room[i]);
    // Equal units keep circles round, unless one axis would be mostly empty.
    if (!this.axes[0] || d3.max(units) < 3 * d3.min(units)) units = units.map(() => d3.max(units));
    const domain = i => [-0.5, 0.5].map(side => d3.mean(spans[i]) + side * units[i] * room[i]);
    this.x = d3.scaleLinear(domain(0), [margin, this.width - margin]);
    this.y = d3.scaleLinear(domain(1), [this.height - margin, margin]);
    [this.px, this.py] = [xs.map(v => this.x(v)), ys.map(v => this.y(v))];
    this.tree = null;
    this.picture = this.context.createImageData(canvas.width, canvas.height);
    this.redraw();
  }

  // bulk spans the values, but for strays so remote that the rest would shrink to a speck.
  static bulk(values) {
    const sorted = values.slice().sort(), [lo, hi] = [0.002, 0.998].map(p => d3.quantileSorted(sorted, p));
    return d3.extent(sorted.filter(v => lo === hi || (v >= lo - 3 * (hi - lo) && v <= hi + 3 * (hi - lo))));
  }

  // show sets what is drawn: each dot's label, the clusters, the selected one or -1, and dots to ring.
  show(view) {
    this.view = view;
    this.redraw();
  }

  redraw() {
    this.pending ||= requestAnimationFrame(() => {
      this.pending = 0;
      if (this.view) this.draw();
    });
  }

  onScreen(dot) {
    return this.transform.apply([this.px[dot], this.py[dot]]);
  }

  dotAt(point) {
    this.tree ??= d3.quadtree(d3.range(this.px.length).filter(i => Math.hypot(this.px[i], this.py[i]) < 1e7), i => this.px[i], i => this.py[i]);
    return this.tree.find(...this.transform.invert(point), 14 / this.transform.k);
  }

  // focus brings some dots into view, or with none all of them.
  focus(dots) {
    let target = d3.zoomIdentity;
    if (dots?.length) {
      const [[x0, x1], [y0, y1]] = [this.px, this.py].map(p => [0.02, 0.98].map(q => d3.quantile(dots, q, i => p[i])));
      const k = Math.min(30, 0.5 * this.width / (x1 - x0), 0.5 * this.height / (y1 - y0));
      target = target.translate(this.width / 2, this.height / 2).scale(k).translate(-(x0 + x1) / 2, -(y0 + y1) / 2);
    }
    d3.select(this.canvas).transition().duration(400).call(this.zoom.transform, target);
  }

  draw() {
    this.drawDots();
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.font = "12px system-ui, sans-serif";
    this.context.textBaseline = "middle";
    if (this.axes[0]) this.drawAxes();
    for (const dot of this.view.ringed) this.disc(this.onScreen(dot), 6, "#222");
    this.drawNumbers();
  }

  // The dots are blended straight into the pixels: paths are too slow for a hundred thousand.
  drawDots() {
    const { labels, clusters, selected } = this.view, { k, x, y } = this.transform, { px, py } = this;
    const { data, width, height } = this.picture, scale = devicePixelRatio;
    const inView = this.order.filter(i => {
      const sx = px[i] * k + x, sy = py[i] * k + y;
      return sx > 0 && sx < this.width && sy > 0 && sy < this.height;
    });
    const radius = scale * Math.min(4.5, Math.max(1, Math.min(this.width, this.height) / (5 * Math.sqrt(inView.length))));
    const reach = Math.ceil(radius), offsets = [], covers = [];
    for (const [dx, dy] of d3.cross(d3.range(-reach, reach + 1), d3.range(-reach, reach + 1))) {
      const cover = Math.min(1, radius + 0.4 - Math.hypot(dx, dy));
      if (cover > 0) offsets.push(4 * (dy * width + dx)), covers.push(Math.round(205 * cover));
    }
    const colours = [d3.rgb("#aaa"), ...clusters.map(c => c.rgb ??= d3.rgb(c.colour))];
    const pale = colours.map(({ r, g, b }) => ({ r: (r + 1275) / 6 | 0, g: (g + 1275) / 6 | 0, b: (b + 1275) / 6 | 0 }));
    const pixels = new Uint8Array(data.buffer).fill(255);
    for (const onTop of selected < 0 ? [true] : [false, true]) {
      for (const i of inView) {
        if (selected >= 0 && (labels[i] === selected) !== onTop) continue;
        const sx = Math.round((px[i] * k + x) * scale), sy = Math.round((py[i] * k + y) * scale);
        if (sx < reach || sy < reach || sx >= width - reach || sy >= height - reach) continue;
        const { r, g, b } = (onTop ? colours : pale)[labels[i] + 1], middle = 4 * (sy * width + sx);
        for (let s = 0; s < offsets.length; s++) {
          const at = middle + offsets[s], cover = covers[s];
          pixels[at] += (r - pixels[at]) * cover >> 8;
          pixels[at + 1] += (g - pixels[at + 1]) * cover >> 8;
          pixels[at + 2] += (b - pixels[at + 2]) * cover >> 8;
        }
      }
    }
    this.context.putImageData(this.picture, 0, 0);
  }

  drawAxes() {
    const { context } = this, x = this.transform.rescaleX(this.x), y = this.transform.rescaleY(this.y);
    context.fillStyle = "#666";
    context.textAlign = "center";
    for (const tick of x.ticks(6)) context.fillText(x.tickFormat(6)(tick), x(tick), this.height - 30);
    context.fillText(this.axes[0], this.width / 2, this.height - 12);
    context.textAlign = "left";
    for (const tick of y.ticks(6)) context.fillText(y.tickFormat(6)(tick), 8, y(tick));
    context.fillText(this.axes[1], 8, 18);
  }

  // The largest clusters get their numbers first. Zooming in makes room for the others.
  drawNumbers() {
    const { context } = this, { clusters, largestFirst, selected } = this.view, taken = [];
    const radius = Math.max(11, context.measureText(clusters.length - 1).width / 2 + 5);
    // Among many, a disc would hide its cluster, so the number stands above it.
    const many = clusters.length > 100, gap = (many ? 3 : 1.8) * radius;
    context.textAlign = "center";
    for (const label of selected < 0 ? largestFirst : [selected, ...largestFirst]) {
      if (clusters[label].centre < 0) continue;
      const [x, y] = this.onScreen(clusters[label].centre);
      if (x < 0 || y < 0 || x > this.width || y > this.height || taken.some(([a, b]) => Math.abs(a - x) < gap && Math.abs(b - y) < gap)) continue;
      taken.push([x, y]);
      context.globalAlpha = selected < 0 || label === selected ? 1 : 0.55;
      if (many) Object.assign(context, { strokeStyle: "#fff", lineWidth: 4, lineJoin: "round" }).strokeText(label, x, y - 12);
      else this.disc([x, y], radius, clusters[label].colour, "#fff");
      context.fillStyle = "#222";
      context.fillText(label, x, many ? y - 12 : y + 1);
    }
    context.globalAlpha = 1;
  }

  disc([x, y], radius, stroke, fill) {
    const { context } = this;
    Object.assign(context, { strokeStyle: stroke, fillStyle: fill ?? "transparent", lineWidth: 2 });
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}
