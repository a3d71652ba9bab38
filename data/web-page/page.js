// Lays out what Quern has worked out; src/draw/quern-web-pieces.h describes the data.
// Text from a profile only ever becomes a text node or a tooltip.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const {words, texts, functions} = data;
const PAGE_ROWS = 200;
const FRAME_HEIGHT = 22;
const MIN_FRAME_WIDTH = 0.001;
const MIN_LABEL_WIDTH = 0.02;

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const lines = numbers => numbers.map(number => texts[number]).join("\n");
const dim = text => text && make("p", {className: "dim"}, text);
const joinWords = (...pieces) => pieces.filter(Boolean).join(" · ");
const hex = color => "#" + color.toString(16).padStart(6, "0");
const link = (to, ...children) =>
    to < 0 ? make("span", {}, ...children) : make("a", {href: "#f" + to}, ...children);

function paint(element, percent, color) {
  element.style.setProperty("--bar", Math.abs(percent) / 100);
  element.style.setProperty("--color", color || (percent < 0 ? "var(--drop)" : "var(--growth)"));
  return element;
}

function makeCell([label, percent, bar, mark, tip, detail], style, to) {
  const cell = make("td", {className: style, title: lines(tip)});
  if (style === "name") {
    cell.append(link(to, texts[label]), make("small", {}, joinWords(texts[mark], texts[detail])));
  } else if (style === "share" && percent) {
    cell.append(texts[percent], " ", make("small", {}, texts[label]));
  } else {
    cell.append(texts[label], " ", style === "change" ? make("small", {}, texts[percent]) : "");
  }
  return paint(cell, bar, style === "share" && "var(--accent)");
}

const makeRow = (columns, [to, ...cells]) =>
    make("tr", {}, ...cells.map((cell, i) => makeCell(cell, columns[i].style, to)));

function makeTable(columns, rows, makeTitle = column => column.title) {
  const titles = columns.map(
      (column, i) =>
          make("th", {className: column.style, title: column.tip || ""}, makeTitle(column, i)));
  return make(
      "table", {}, make("thead", {}, make("tr", {}, ...titles)), make("tbody", {}, ...rows));
}

// The list of functions

const list = {
  column: data.columns.findIndex(column => column.id === "self"),
  isReversed: false,
  nRows: PAGE_ROWS,
  selected: -1
};
const search = make("input", {type: "search", placeholder: words.search, ariaLabel: words.search});
const more = make("button", {className: "wide"}, words.more);
const noMatch = dim(words.noMatch);
const listTable = makeTable(
    data.columns, [], (column, i) => make("button", {onclick: () => sortBy(i)}, column.title));

function showList() {
  const wanted = search.value.toLowerCase();
  const order = data.orders[list.column].filter(
      number => texts[functions[number].about[0]].toLowerCase().includes(wanted));
  if (list.isReversed) order.reverse();
  listTable.tBodies[0].replaceChildren(
      ...order.slice(0, list.nRows)
          .map(number => Object.assign(makeRow(data.columns, functions[number].row), {
            ariaCurrent: number === list.selected ? "true" : null
          })));
  const ascends = ["name", "text"].includes(data.columns[list.column].style) !== list.isReversed;
  listTable.querySelectorAll("th").forEach((title, i) => {
    title.ariaSort = i !== list.column ? null : ascends ? "ascending" : "descending";
  });
  more.hidden = order.length <= list.nRows;
  noMatch.hidden = order.length > 0;
}

function sortBy(column) {
  Object.assign(
      list, {isReversed: column === list.column && !list.isReversed, column, nRows: PAGE_ROWS});
  showList();
}

function markInList(number) {
  list.selected = number;
  for (const name of listTable.querySelectorAll("a"))
    name.closest("tr").ariaCurrent = name.hash === "#f" + number ? "true" : null;
}

function stepInList(event) {
  const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
  const stops = [search, ...listTable.querySelectorAll("a")];
  const next = step && stops[Math.max(stops.indexOf(event.target), 0) + step];
  if (next) {
    next.focus();
    event.preventDefault();
  }
}

search.oninput = showList;
more.onclick = () => {
  list.nRows += PAGE_ROWS;
  showList();
  listTable.querySelectorAll("a")[list.nRows - PAGE_ROWS].focus();
};

// The overview

function makeFact(fact) {
  const detail = joinWords(fact.detail, fact.remark);
  const row = link(
      fact.to, make("span", {}, fact.label), make("b", {}, fact.figure), make("small", {}, detail),
      fact.figure &&
          paint(make("i"), fact.share * 100, fact.color ? hex(fact.color) : "var(--accent)"));
  if (fact.line && fact.to >= 0) row.hash += ":" + fact.line;
  return Object.assign(row, {className: "fact", title: fact.tip || ""});
}

function makeOverview({total, origin, sections}) {
  const cards = sections.map(
      section => make(
          "div", {}, make("h3", {}, section.title), dim(section.explanation),
          make("div", {className: "card"}, ...section.facts.map(makeFact))));
  return [make("h2", {}, total), dim(origin), make("div", {className: "cards"}, ...cards)];
}

// One function

function makeSource({file, note, headings, rows}) {
  const columns = [
    ...headings.map(title => ({title, style: "number"})), {title: "", style: "number"},
    {title: file, style: "text"}
  ];
  const body = rows.map(
      row => paint(
          make(
              "tr", {className: row.kind, id: row.place && "line-" + row.place},
              ...row.cells.map(
                  ([label, percent, , , tip]) => make(
                      "td", {title: lines(tip)}, texts[label], " ",
                      make("small", {}, texts[percent].padStart(7, "\u2007")))),
              make("td", {className: "number"}, row.place),
              make("td", {}, link(row.to, texts[row.code]))),
          row.heat));
  return [
    make("h3", {}, words.source), dim(note),
    rows.length && make("div", {className: "card source"}, makeTable(columns, body))
  ];
}

function makeCalls({rows, note}, direction) {
  const columns = data.callColumns[direction];
  return [
    make("h3", {}, direction ? words.callees : words.callers),
    rows.length &&
        make(
            "div", {className: "card"}, makeTable(columns, rows.map(row => makeRow(columns, row)))),
    dim(texts[note])
  ];
}

function makeFunction({about: [name, ...facts], source, calls}) {
  return [
    make("h2", {}, texts[name]), ...facts.map(fact => dim(texts[fact])),
    ...(source ? makeSource(source) : []), ...calls.flatMap(makeCalls)
  ];
}

// The flame graph

const allFrames = data.flame.frames.map(
    ([parent, width, label, figure, color, strength, isEstimated, to, tip]) => ({
      parent,
      width,
      label,
      figure,
      color,
      strength,
      isEstimated,
      to,
      tip,
      children: [],
      left: 0,
      depth: 0
    }));
for (const frame of allFrames) {
  frame.parent = allFrames[frame.parent];
  if (!frame.parent) continue;
  const before = frame.parent.children[frame.parent.children.length - 1];
  frame.left = before ? before.left + before.width : frame.parent.left;
  frame.depth = frame.parent.depth + 1;
  frame.parent.children.push(frame);
}
const flame = make("div", {className: "flame"});
const frameStatus = make("div", {className: "card status", ariaLive: "polite", hidden: true});
let drawn = [];
let zoomed = allFrames[0];

function describeFrame(frame) {
  frameStatus.replaceChildren(
      make("p", {}, lines(frame.tip)), frame.to < 0 ? "" : link(frame.to, words.open));
  frameStatus.hidden = false;
  for (const other of drawn) other.button.tabIndex = other === frame ? 0 : -1;
}

function drawFrame(frame) {
  const width = Math.min(frame.width / zoomed.width, 1);
  frame.button = make(
      "button", {
        className:
            (frame.isEstimated ? "estimated " : "") + (frame.depth < zoomed.depth ? "above" : ""),
        title: lines(frame.tip),
        ariaLabel: texts[frame.label],
        tabIndex: frame === zoomed ? 0 : -1,
        onclick: () => zoom(frame, frame),
        onfocus: () => describeFrame(frame),
        onkeydown: event => stepInFlame(event, frame),
      },
      width >= MIN_LABEL_WIDTH && texts[frame.label] + "\u2003" + texts[frame.figure]);
  Object.assign(frame.button.style, {
    left: Math.max(frame.left - zoomed.left, 0) / zoomed.width * 100 + "%",
    width: width * 100 + "%",
    top: frame.depth * FRAME_HEIGHT + "px",
  });
  frame.button.style.setProperty("--color", hex(frame.color));
  frame.button.style.setProperty("--strength", frame.strength + "%");
  return frame.button;
}

function zoom(target, focused) {
  zoomed = target;
  drawn = [target];
  for (const frame of drawn)
    drawn.push(...frame.children.filter(child => child.width >= target.width * MIN_FRAME_WIDTH));
  for (let above = target.parent; above; above = above.parent) drawn.unshift(above);
  flame.replaceChildren(...drawn.map(drawFrame));
  flame.style.height = (drawn[drawn.length - 1].depth + 1) * FRAME_HEIGHT + "px";
  if (focused) (drawn.includes(focused) ? focused : target).button.focus();
}

function stepInFlame(event, frame) {
  const level = drawn.filter(other => other.depth === frame.depth);
  const next = {
    ArrowUp: frame.parent,
    ArrowDown: drawn.find(other => other.parent === frame),
    ArrowLeft: level[level.indexOf(frame) - 1],
    ArrowRight: level[level.indexOf(frame) + 1],
  }[event.key];
  if (event.key === "Escape") zoom(allFrames[0], frame);
  if (next && !event.altKey) {
    next.button.focus();
    event.preventDefault();
  }
}

function makeFlame() {
  if (zoomed) zoom(zoomed);
  return [dim(data.flame.note), zoomed && dim(words.flameKeys), flame, frameStatus];
}

// The page

const view = make("section", {tabIndex: -1});
const tabs = ["overview", "flame", "function"].map(
    name => make("a", {href: "#" + name, hidden: name === "function"}, words[name]));

function showView() {
  const [, number, line] = /^#f(\d+)(?::(\d+))?$/.exec(location.hash) || [];
  const tab = functions[number] ? 2 : location.hash === "#flame" ? 1 : 0;
  const hadFocus = view.contains(document.activeElement);
  view.replaceChildren(...[() => makeOverview(data.overview), makeFlame,
                           () => makeFunction(functions[number])][tab]()
                           .filter(Boolean));
  view.scrollTop = 0;
  if (hadFocus) view.focus();
  tabs.forEach((other, i) => {
    other.ariaCurrent = i === tab ? "page" : null;
  });
  if (tab < 2) return;
  Object.assign(tabs[2], {hidden: false, hash: location.hash});
  markInList(Number(number));
  const row = document.getElementById("line-" + line);
  if (row) row.scrollIntoView({block: "nearest"});
}

function makeHeader({title, profiles, total, base, transforms, caveats}) {
  return make(
      "header", {}, make("h1", {title}, title),
      make(
          "p", {}, profiles, " · ", total,
          ...transforms.map(label => make("span", {className: "chip"}, label))),
      ...caveats.map(caveat => make("p", {className: "caveat"}, caveat)), dim(base));
}

document.title = data.heading.profiles + " — Quern";
document.documentElement.lang = words.language;
document.body.append(
    makeHeader(data.heading),
    make(
        "aside", {ariaLabel: words.functions, onkeydown: stepInList}, search,
        make("div", {}, listTable, noMatch, more)),
    make("main", {}, make("nav", {}, ...tabs), view),
    make("footer", {}, [...data.omissions, words.marks].join(" ")));
window.onhashchange = showView;
document.onkeydown = event => {
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = event.key === "/" ? search : tabs[Number(event.key) - 1];
  if (!target || target.hidden) return;
  target.focus();
  target.click();
  event.preventDefault();
};
showList();
showView();
