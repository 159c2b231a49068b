// The sentence browser. Corpus text only ever enters the page as text nodes.

const FIRST_PAGE = 5;
const NEXT_PAGE = 25;
const SORT_KEYS = {
  difference: (row) => -Math.abs(row.rightsLead),
  right: (row) => -row.rightsLead,
  left: (row) => row.rightsLead,
  number: (row) => row.number,
};
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const graphemes = new Intl.Segmenter();
const hits = new Highlight();
CSS.highlights.set("hit", hits);

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

// sacreBLEU's chrF for one sentence. Scoring here, two systems at a time, spares the workflow
// scoring every sentence of every system again.
function chrf(line, reference) {
  const [ours, theirs] = [line, reference].map((text) => [...text.replace(/\s/g, "")]);
  const orders = Math.min(6, ours.length, theirs.length);
  let [precision, recall] = [0, 0];
  for (let n = 1; n <= orders; n++) {
    const unmatched = new Map();
    for (const gram of ngrams(theirs, n)) unmatched.set(gram, (unmatched.get(gram) ?? 0) + 1);
    let matches = 0;
    for (const gram of ngrams(ours, n)) {
      if (unmatched.get(gram) > 0) {
        unmatched.set(gram, unmatched.get(gram) - 1);
        matches++;
      }
    }
    precision += matches / (ours.length - n + 1) / orders;
    recall += matches / (theirs.length - n + 1) / orders;
  }
  return precision && (100 * 5 * precision * recall) / (4 * precision + recall);
}

function ngrams(units, n, separator = "") {
  return units.slice(n - 1).map((_, start) => units.slice(start, start + n).join(separator));
}

function words(text) {
  return [...segmenter.segment(text)].filter(({ segment }) => segment.trim());
}

function wordPairs(segments) {
  return ngrams(segments.map(({ segment }) => segment.toLowerCase()), 2, " ");
}

// The line as strings and <mark> elements, which hold its runs of word pairs from a reference.
function marked(line, references) {
  const known = new Set(references.flatMap((reference) => wordPairs(words(reference))));
  const own = words(line);
  const matches = wordPairs(own).map((pair) => known.has(pair));
  const pieces = [];
  let done = 0;
  own.forEach(({ index, segment }, place) => {
    if (matches[place] && !matches[place - 1]) {
      pieces.push(line.slice(done, index));
      done = index;
    } else if (!matches[place] && matches[place - 1]) {
      const mark = document.createElement("mark");
      mark.textContent = line.slice(done, index + segment.length);
      pieces.push(mark);
      done = index + segment.length;
    }
  });
  return [...pieces, line.slice(done)];
}

function scoredRows(test, sides) {
  return test.sentences.map(([source, references, outputs], index) => {
    const lines = sides.map((side) => outputs[side]);
    const scores = lines.map((line) => Math.max(...references.map((each) => chrf(line, each))));
    const text = searchable([source, ...references, ...lines].join("\n"));
    // Unweighted, the largest differences would all be in lines of a word or two.
    const rightsLead = (scores[1] - scores[0]) * Math.sqrt(references[0].length);
    return { number: index + 1, source, references, lines, scores, text, rightsLead };
  });
}

function searchable(text) {
  return text.normalize("NFKC").toLowerCase().replaceAll("ς", "σ");
}

function rowElement(template, row, names) {
  const item = template.content.cloneNode(true);
  item.querySelector(".number").textContent = `line ${row.number}`;
  const lead = `${Math.abs(row.rightsLead).toFixed(0)} for ${names[Number(row.rightsLead > 0)]}`;
  item.querySelector(".lead").textContent = row.rightsLead ? lead : "none";
  item.querySelector(".source").textContent = row.source;
  item.querySelector(".references").textContent = row.references.join("\n");
  item.querySelectorAll(".outputs p").forEach(({ children: [label, text] }, side) => {
    label.textContent = `${names[side]} · ${row.scores[side].toFixed(1)}`;
    label.classList.toggle("better", row.scores[side] > row.scores[1 - side]);
    text.append(...marked(row.lines[side], row.references));
  });
  return item;
}

// A hit may run across marks, so it is a highlighted range and no element.
function hitRanges(element, wanted) {
  const characters = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    for (const { segment, index } of graphemes.segment(walker.currentNode.data)) {
      const place = { node: walker.currentNode, start: index, end: index + segment.length };
      characters.push(...searchable(segment).split("").map((unit) => ({ ...place, unit })));
    }
  }
  const text = characters.map(({ unit }) => unit).join("");
  const ranges = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) {
    const [first, last, range] = [characters[at], characters[at + wanted.length - 1], new Range()];
    range.setStart(first.node, first.start);
    range.setEnd(last.node, last.end);
    ranges.push(range);
  }
  return ranges;
}

function setOptions(select, names, chosen) {
  select.replaceChildren(...names.map((name) => new Option(name)));
  select.selectedIndex = chosen;
}

async function start(browser) {
  const tests = await unpack(browser.dataset.sentences);
  const [form, status, list, more, template] = ["form", "output", "ol", "button", "template"].map(
    (tag) => browser.querySelector(tag),
  );
  const { test, left, right, order, search } = form.elements;
  let rows, found, ranges = [];

  function chooseTest() {
    const chosen = tests[test.selectedIndex];
    setOptions(left, chosen.systems, chosen.left);
    setOptions(right, chosen.systems, chosen.right);
    chooseSystems();
  }

  function chooseSystems() {
    rows = scoredRows(tests[test.selectedIndex], [left.selectedIndex, right.selectedIndex]);
    find();
  }

  function find() {
    const [wanted, key] = [searchable(search.value), SORT_KEYS[order.value]];
    found = rows.filter((row) => row.text.includes(wanted)).sort((a, b) => key(a) - key(b));
    const wins = (side) => found.filter((row) => row.scores[side] > row.scores[1 - side]).length;
    status.value = `${found.length} of ${rows.length} sentences: left is better on ${wins(0)}, right on ${wins(1)}.`;
    list.replaceChildren();
    show(FIRST_PAGE);
  }

  function show(count) {
    const names = [left, right].map((select) => select.selectedOptions[0].text);
    const next = found.slice(list.children.length, list.children.length + count);
    list.append(...next.map((row) => rowElement(template, row, names)));
    const wanted = searchable(search.value);
    ranges.forEach((range) => hits.delete(range));
    ranges = wanted ? [...list.querySelectorAll("span")].flatMap((text) => hitRanges(text, wanted)) : [];
    ranges.forEach((range) => hits.add(range));
    more.hidden = list.children.length === found.length;
  }

  form.onsubmit = (event) => event.preventDefault();
  test.onchange = chooseTest;
  left.onchange = right.onchange = chooseSystems;
  order.onchange = search.oninput = find;
  more.onclick = () => show(NEXT_PAGE);
  setOptions(test, tests.map(({ name }) => name), 0);
  chooseTest();
}

// A browser starts when it nears the screen, so that a report of many pairs opens at once.
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      start(target);
    }
  },
  { rootMargin: "1500px" },
);
document.querySelectorAll(".browser").forEach((browser) => observer.observe(browser));
