const ALTERNATIVES = 3;
const [pair, text, file, filled, status, problem, lines, explanation, copyAll] =
  ["pair", "text", "file", "filled", "status", "problem", "lines", "explanation", "copy"]
    .map(id => document.getElementById(id));
const number = count => count.toLocaleString("en");
let settings, typing;

/** A call to the server. Each kind of failure becomes a sentence for the user. */
async function call(route, options, read = "json") {
  let response;
  try {
    response = await fetch(route, options);
    if (response.ok) return await response[read]();
  } catch {
    throw new Error("The server cannot be reached. Is “preorder serve” still running?");
  }
  const refusal = await response.json().then(answer => answer.error, () => null);
  if (!refusal) throw new Error(`The server failed (status ${response.status}). Its terminal says why.`);
  throw new Error(`The server says: ${refusal}`);
}

function post(route, fields, signal, read) {
  const headers = { "Content-Type": "application/json" };
  return call(route, { method: "POST", headers, body: JSON.stringify(fields), signal }, read);
}

/** Runs one task at a time. A new one cancels the last, whose outcome is then never shown. */
function latestOnly() {
  let running;
  return async (task, fail) => {
    running?.abort();
    const { signal } = running = new AbortController();
    try {
      const show = await task(signal);
      if (!signal.aborted) show?.();
    } catch (error) {
      if (!signal.aborted) fail(error.message);
    }
  };
}
const [translating, explaining, uploading] = [latestOnly(), latestOnly(), latestOnly()];

/** The limits and the pairs, asked for again until the server has answered. */
async function start() {
  if (settings) return;
  const [found, languages] = await Promise.all([call("frontend/settings"), call("languages")]);
  const names = Object.fromEntries(languages.map(({ code, name }) => [code, name]));
  pair.replaceChildren(...languages.flatMap(({ code, targets }) =>
    targets.map(target => new Option(`${names[code]} → ${names[target]}`, `${code} ${target}`))));
  file.accept = found.supportedFilesFormat.join(",");
  document.getElementById("formats").textContent = found.supportedFilesFormat.join(" ");
  settings = found;
}

function direction() {
  const [source, target] = pair.value.split(" ");
  return { source, target };
}

function checkSize(texts) {
  for (const [size, limit, unit] of [
    [[...texts.join("")].length, settings.charLimit, "characters"],
    [texts.length, settings.textLimit, "lines"],
  ]) {
    if (size > limit) {
      throw new Error(`The text has ${number(size)} ${unit}, and the limit is ${number(limit)}. ` +
        "Send a part of it, or save it as a .txt file and drop that here.");
    }
  }
}

function translate() {
  clearTimeout(typing);
  status.textContent = "Translating…";
  lines.ariaBusy = true;
  translating(async signal => {
    await start();
    const typed = text.value.toWellFormed().split("\n");
    const q = typed.filter(line => line.trim()), languages = direction();
    checkSize(q);
    const fields = { q, ...languages, alternatives: ALTERNATIVES, rated: true };
    const answer = q.length && await post("translate", fields, signal);
    return () => {
      settle("", q.map((line, row) => lineItem(line, answer, row, languages)));
      let row = 0;
      const all = typed.map(line => line.trim() ? answer.translatedText[row++] : line);
      copies(copyAll, all.join("\n"));
    };
  }, message => settle(message, []));
}

function settle(message, items) {
  status.textContent = "";
  problem.textContent = message;
  lines.ariaBusy = false;
  lines.replaceChildren(...items);
  copyAll.hidden = items.length < 2;
  closeExplanation();
}

function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

function lineItem(line, answer, row, languages) {
  const item = fromTemplate("line"), part = selector => item.querySelector(selector);
  const translation = part(".translation"), isApproved = answer.origin[row] === "memory";
  part(".source").textContent = line;
  translation.textContent = answer.translatedText[row];
  translation.lang = part("ul").lang = languages.target;
  translation.onclick = () => getSelection().isCollapsed && explain(translation, { q: line, ...languages });
  part(".origin").textContent = isApproved ? "Memory" : "Machine";
  part(".origin").classList.toggle("memory", isApproved);
  part(".confidence").textContent = `confidence ${Math.round(100 * answer.confidence[row])}%`;
  copies(part(".copy"), answer.translatedText[row]);
  part("details").hidden = !answer.alternatives[row].length;
  for (const other of answer.alternatives[row]) {
    const entry = part("ul").appendChild(fromTemplate("alternative"));
    entry.querySelector("span").textContent = other;
    copies(entry.querySelector("button"), other);
  }
  return item;
}

function copies(button, content) {
  const label = button.dataset.label ??= button.textContent;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(content);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Select the text to copy it";  // over plain HTTP from another machine
    }
    setTimeout(() => button.textContent = label, 2000);
  };
}

function explain(button, fields) {
  const body = explanation.lastElementChild;
  closeExplanation();
  button.ariaExpanded = true;
  explanation.hidden = false;
  body.textContent = "Explaining…";
  explaining(async signal => {
    const markup = await post("explain", fields, signal, "text");
    return () => {
      body.innerHTML = markup;  // escaped by the server
      explanation.scrollIntoView({ block: "nearest" });
    };
  }, message => body.replaceChildren(paragraph(message, "failed")));
}

function closeExplanation() {
  explaining(() => {});
  explanation.hidden = true;
  lines.querySelector("[aria-expanded]")?.removeAttribute("aria-expanded");
}

function paragraph(textContent, className = "") {
  return Object.assign(document.createElement("p"), { textContent, className });
}

function translateFile([chosen, another]) {
  if (!chosen) return;
  filled.textContent = `Translating ${chosen.name}…`;
  uploading(async signal => {
    await start();
    if (another) throw new Error("Drop one file at a time.");
    if (chosen.size > settings.fileLimit - 1000) {  // the form takes the rest
      throw new Error(`${chosen.name} is over the limit of ${settings.fileLimit / 1e6} MB. ` +
        "“preorder translate --file” has none.");
    }
    const body = new FormData();
    for (const entry of Object.entries({ file: chosen, ...direction() })) body.append(...entry);
    const answer = await call("translate_file", { method: "POST", body, signal });
    const link = document.createElement("a");
    link.href = `download_file/${answer.translatedFileUrl.split("/").pop()}`;  // also behind a proxy
    link.textContent = `Save the translated ${chosen.name}`;
    const left = answer.untranslated.map(note => paragraph(`Left untranslated: ${note}`, "key"));
    return () => filled.replaceChildren(link, ...left);
  }, message => filled.replaceChildren(paragraph(message, "failed")));
}

document.querySelector("form").onsubmit = event => {
  event.preventDefault();
  translate();
};
text.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(translate, settings?.frontendTimeout);
};
pair.onchange = translate;
document.getElementById("close").onclick = closeExplanation;
document.getElementById("choose").onclick = () => file.click();
file.onchange = () => {
  translateFile([...file.files]);
  file.value = "";  // so that the same file can be chosen again
};
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, event => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") translateFile([...event.dataTransfer.files]);
  });
}
translate();
