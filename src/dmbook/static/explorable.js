// Shows the frame that dmbook/explore.py computed for the controls' values. It computes no results.
(() => {
  const GRID = 1000;
  // Each shape of size r, from its middle: a chart may repeat it thousands of times.
  const outline = (start, ...sides) => (r) => {
    const step = ([across, down]) => `${(across * r).toFixed(2)} ${(down * r).toFixed(2)}`;
    return `m${step(start)}l${sides.map(step).join(" ")}z`;
  };
  const circle = (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  const SHAPES = {
    circle,
    ring: circle,
    triangle: outline([0, -1.3], [1.2, 2.2], [-2.4, 0]),
    wedge: outline([0, 1.3], [1.2, -2.2], [-2.4, 0]),
    square: outline([-0.9, -0.9], [1.8, 0], [0, 1.8], [-1.8, 0]),
    diamond: outline([0, -1.3], [1.3, 1.3], [-1.3, 1.3], [-1.3, -1.3]),
    cross: (r) => `m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`,
    plus: (r) => `m${-1.3 * r} 0h${2.6 * r}m${-1.3 * r} ${-1.3 * r}v${2.6 * r}`,
  };

  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }
  const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  // The reverse of explore.pack. There may be thousands of frames, so each is unpacked when shown.
  function unpack(entries) {
    const done = [];
    const resolve = (item) => (typeof item === "string" ? (done[item] ??= unpacked(entries[item])) : item);
    function unpacked(entry) {
      if (typeof entry === "string") return entry;
      if (Array.isArray(entry)) return entry.map(resolve);
      return Object.fromEntries(Object.entries(entry).map(([key, item]) => [key, resolve(item)]));
    }
    const { controls, frames } = entries.at(-1);
    return { controls: resolve(controls), frameAt: (index) => resolve(entries[frames][index]) };
  }

  function slider({ label, options, start }, id, pick) {
    const input = html("input", { type: "range", id, max: options.length - 1, value: start, autocomplete: "off" });
    const shown = html("strong", { "aria-hidden": true });
    const describe = () => input.setAttribute("aria-valuetext", (shown.textContent = options[input.value]));
    const move = () => {
      describe();
      pick(input.valueAsNumber);
    };
    // A finger cannot hit one step in a hundred. A keyboard has its arrows, so Tab skips these.
    const step = (sign, word, by) => {
      const button = html("button", { type: "button", tabindex: -1, "aria-label": `${label}: ${word}` }, sign);
      button.addEventListener("click", () => {
        input.valueAsNumber += by;
        move();
      });
      return button;
    };
    input.addEventListener("input", move);
    describe();
    const heading = html("div", {}, html("label", { for: id }, label), shown);
    return html("div", { class: "slider" }, heading, step("−", "lower", -1), input, step("+", "higher", 1));
  }

  function choice({ label, options, start }, name, pick) {
    const buttons = options.map((text, index) => {
      const input = html("input", { type: "radio", name, autocomplete: "off" });
      input.checked = index === start;
      input.addEventListener("change", () => pick(index));
      return html("label", {}, input, text);
    });
    return html("fieldset", {}, html("legend", {}, label), ...buttons);
  }

  function path(look, xs, ys) {
    const shape = SHAPES[look.shape]?.(look.size);
    const piece = {
      line: (x, i) => `${i ? "L" : "M"}${x} ${ys[i]}`,
      points: (x, i) => `M${x} ${ys[i]}${shape}`,
      tiles: (x, i) => (i % 2 ? `H${x}V${ys[i]}H${xs[i - 1]}Z` : `M${x} ${ys[i]}`),
    }[look.kind];
    const classes = [look.kind, look.shape, look.dashed && "dashed", look.solid && "solid"];
    return svg("path", {
      d: xs.map(piece).join(""),
      class: classes.filter(Boolean).join(" "),
      style: `color: var(--${look.colour})`,
      "data-label": look.label,
    });
  }

  function legendEntry(look) {
    const sample = { line: [[0, 20], [7, 7]], points: [[10], [7]], tiles: [[3, 17], [1, 13]] }[look.kind];
    const key = svg("svg", { width: 20, height: 14, "aria-hidden": true }, path({ ...look, size: 4 }, ...sample));
    return html("span", {}, key, look.label);
  }

  // Drawn in pixels, not scaled, so that the text keeps its size on a phone.
  function drawChart(holder, { chart: { title, alt, height, x, y }, marks }, width) {
    const left = 8 + 7.2 * Math.max(0, ...y.texts.map((text) => text.length));
    const [inner, top] = [Math.max(width - left - 12, 1), 8];
    const across = (at) => Math.round((at * inner * 10) / GRID) / 10;
    const down = (at) => Math.round(((GRID - at) * height * 10) / GRID) / 10;
    const grid = [...x.at.map((at) => `M${across(at)} 0v${height}`), ...y.at.map((at) => `M0 ${down(at)}h${inner}`)];
    const area = svg(
      "svg",
      { x: left, y: top, width: inner, height, class: "area" },
      svg("path", { class: "grid", d: grid.join("") }),
      ...marks.map(([look, xs, ys]) => path(look, xs.map(across), ys.map(down))),
    );
    const picture = svg(
      "svg",
      { width, height: height + top + 20, role: "img", "aria-label": alt },
      area,
      svg("path", { class: "axis", d: `M${left} ${top}v${height}h${inner}` }),
      ...x.at.map((at, i) =>
        svg("text", { x: left + across(at), y: top + height + 16, "text-anchor": "middle" }, x.texts[i]),
      ),
      ...y.at.map((at, i) => svg("text", { x: left - 5, y: top + down(at) + 4, "text-anchor": "end" }, y.texts[i])),
    );
    const labelled = marks.map(([look]) => look).filter((look) => look.label);
    holder.replaceChildren(
      html("div", { class: "title" }, title),
      html("div", { class: "axis-label" }, y.label),
      picture,
      html("div", { class: "axis-label", style: `margin-left: ${left}px; text-align: center` }, x.label),
      html("div", { class: "legend" }, ...labelled.map(legendEntry)),
    );
  }

  function drawReadouts(holder, { readouts, values }) {
    const entry = (label, i) => html("div", {}, html("dt", {}, label), html("dd", {}, values[i]));
    holder.replaceChildren(html("dl", {}, ...readouts.map(entry)));
  }

  function drawTable(holder, { table, columns, rows }) {
    const heading = (text) => html(text ? "th" : "td", text ? { scope: "col" } : {}, text);
    const row = ([name, ...cells]) =>
      html("tr", {}, html("th", { scope: "row" }, name), ...cells.map((text) => html("td", {}, text)));
    const head = html("thead", {}, html("tr", {}, ...columns.map(heading)));
    const caption = html("caption", { class: "title" }, table);
    holder.replaceChildren(html("table", {}, caption, head, html("tbody", {}, ...rows.map(row))));
  }

  const DRAW = {
    chart: drawChart,
    readouts: drawReadouts,
    table: drawTable,
    pair: (holder, part) => drawParts(holder, part.pair),
  };

  // The holders outlive a frame: a screen reader only follows a live region that stays in place.
  function drawParts(parent, parts) {
    const kinds = parts.map((part) => Object.keys(DRAW).find((kind) => kind in part));
    if (parent.dataset.kinds !== kinds.join()) {
      parent.dataset.kinds = kinds.join();
      const live = { "aria-live": "polite", "aria-atomic": true };
      const holder = (kind) => html("div", { class: `part-${kind}`, ...(kind === "readouts" && live) });
      parent.replaceChildren(...kinds.map(holder));
    }
    // All are measured before any is drawn, or each would be laid out apart.
    const widths = kinds.map((kind, i) => kind === "chart" && parent.children[i].clientWidth);
    parts.forEach((part, i) => {
      const holder = parent.children[i];
      if (kinds[i] === "readouts" && holder.part === part) return; // or a resize would be spoken
      DRAW[kinds[i]](holder, (holder.part = part), widths[i]);
    });
  }

  for (const box of document.querySelectorAll(".explorable")) {
    const live = box.querySelector(".explorable-live");
    const { controls, frameAt } = unpack(JSON.parse(live.querySelector("script").textContent));
    const picked = controls.map((control) => control.start);
    const stage = html("div", { class: "stage" });
    const show = () => drawParts(stage, frameAt(picked.reduce((at, index, i) => at * controls[i].options.length + index, 0)));
    const inputs = controls.map((control, i) =>
      ({ slider, choice })[control.kind](control, `${box.id}-${i}`, (index) => {
        picked[i] = index;
        show();
      }),
    );
    live.append(html("div", { class: "controls" }, ...inputs), stage);
    box.classList.add("running");
    let width = stage.clientWidth;
    show();
    new ResizeObserver(() => {
      if (width !== (width = stage.clientWidth)) requestAnimationFrame(show);
    }).observe(stage);
  }
})();
