// The student's record, in her browser and in a file. docs/maintainers.md has the format.
const record = (() => {
  const FORMAT = "dmcourse-record";
  const VERSION = 1;
  const LARGEST = 2_000_000; // characters
  const KEY = `${FORMAT}:${siteRoot.pathname}`; // forks share a host
  const is = (type) => (value) => typeof value === type;
  const isTable = (value) => value?.constructor === Object;
  const FIELDS = {
    pages: { done: is("boolean") },
    quiz: { right: is("boolean"), tries: (tries) => Array.isArray(tries) && tries.every(is("string")) },
    practice: { step: (step) => Number.isInteger(step) && step >= 0, due: (day) => /^\d{4}-\d\d-\d\d$/.test(day) },
    mocks: { answer: is("string") },
    restarts: {},
  };
  const eachTable = (value) => Object.fromEntries(Object.keys(FIELDS).map((name) => [name, value(name)]));
  const empty = () => eachTable(() => new Map());
  const spell = () => JSON.stringify({ format: FORMAT, version: VERSION, ...eachTable((name) => Object.fromEntries(tables[name])) });

  let tables = empty();
  let stored = null; // the text that `tables` was read from
  let isFresh = false;
  let trouble = ""; // While there is any, the record lives in this page alone.
  // Firefox gives each file a storage of its own, and no page can see that it does.
  const isSplit = location.protocol === "file:" && navigator.userAgent.includes("Firefox/");
  const warning = () => trouble || (isSplit ? "Firefox keeps a separate record for each page that is opened from a folder. Practice, progress and a saved file will lack what you did on other pages. For one record, use the course's website." : "");

  function parse(text) {
    const damaged = new Error("is damaged, or is not a record of this course");
    let data;
    try {
      data = JSON.parse(text);
    } catch {
      throw damaged;
    }
    if (data?.format !== FORMAT || !Number.isInteger(data.version) || data.version < 1) throw damaged;
    data.restarts ??= {};
    if (data.version > VERSION) throw new Error("comes from a newer version of the course");
    return eachTable((name) => {
      const fields = Object.entries({ ...FIELDS[name], at: (time) => is("string")(time) && Date.parse(time) > 0 });
      const isWhole = (entry) => isTable(entry) && fields.every(([field, holds]) => holds(entry[field]));
      if (!data[name] || Array.isArray(data[name]) || !is("object")(data[name]) || !Object.values(data[name]).every(isWhole)) throw damaged;
      return new Map(Object.entries(data[name]));
    });
  }

  // Before every use, since another tab may have written. Once will do for many uses in a row.
  function refresh() {
    if (trouble || isFresh) return tables;
    isFresh = true;
    queueMicrotask(() => (isFresh = false));
    try {
      const text = localStorage.getItem(KEY);
      if (text !== stored) tables = (stored = text) === null ? empty() : parse(text);
    } catch (error) {
      const cause = error instanceof DOMException ? "This browser lets the site store nothing" : `The record in this browser ${error.message}, and is left as it is`;
      trouble = `${cause}. What you do here lasts only until you leave the page.`;
    }
    return tables;
  }

  function change(edit) {
    edit(refresh());
    try {
      if (!trouble) localStorage.setItem(KEY, (stored = spell()));
    } catch {
      trouble = "This browser has no room for your record. What you do here lasts only until you leave the page.";
    }
    for (const notice of document.querySelectorAll(".record-trouble")) notice.textContent = warning();
  }

  function save() {
    refresh();
    const href = URL.createObjectURL(new Blob([spell()], { type: "application/json" }));
    make("a", { href, download: "course-record.json" }).click();
  }

  // A sitting is what starts again as a whole: "quiz/" and a question's id, or "mocks/" and a paper's number.
  function entriesOf(sitting, among) {
    const [name, subject] = sitting.split("/");
    const table = ["quiz", "mocks"].includes(name) ? among[name] : new Map();
    const entries = [...table].filter(([key]) => key.split("/")[0] === subject);
    return { times: entries.map(([, entry]) => Date.parse(entry.at)), clear: () => entries.forEach(([key]) => table.delete(key)) };
  }

  // The page then opens afresh, at its top.
  function restart(sittings) {
    change((own) => sittings.forEach((sitting) => {
      entriesOf(sitting, own).clear();
      own.restarts.set(sitting, { at: new Date().toISOString() });
    }));
    history.scrollRestoration = "manual";
    location.replace(location.href.split("#")[0]);
  }

  // A sitting that began before the other device started again goes whole, with whatever was added to it since.
  function followRestarts(mine, other) {
    for (const [sitting, { at }] of other.restarts) {
      const isKnown = Date.parse(mine.restarts.get(sitting)?.at) >= Date.parse(at);
      const { times, clear } = entriesOf(sitting, mine);
      if (!isKnown && times.some((time) => time <= Date.parse(at))) clear();
    }
  }

  // Of two entries for one thing, the later stays. A mere visit is an entry too, and must not undo a tick.
  async function load(file) {
    if (file.size > LARGEST) throw new Error("is too large to be a record");
    const loaded = parse(await file.text());
    change((own) => {
      followRestarts(own, loaded);
      followRestarts(loaded, own);
      eachTable((name) => {
        for (const [key, entry] of loaded[name]) {
          const mine = own[name].get(key) ?? entry;
          const later = Date.parse(mine.at) >= Date.parse(entry.at) ? mine : entry;
          own[name].set(key, name === "pages" ? { ...later, done: mine.done || entry.done } : later);
        }
      });
    });
  }

  function erase() {
    if (!confirm("Erase all your answers and progress on this device?")) return;
    [tables, stored, trouble] = [empty(), null, ""];
    try {
      localStorage.removeItem(KEY);
      sessionStorage.removeItem(KEY);
    } catch {
      // Nothing was stored.
    }
    location.reload();
  }

  function controls() {
    const status = make("p", { role: "status" });
    const picker = make("input", { type: "file", accept: ".json,application/json", hidden: true });
    picker.onchange = async () => {
      try {
        await load(picker.files[0]);
        status.textContent = "The file's answers are now part of your record.";
        dispatchEvent(new Event("record-changed"));
      } catch (error) {
        status.textContent = `That file ${error.message}. Your record is unchanged.`;
      }
      picker.value = "";
    };
    const buttons = [actionButton("Save to a file", save), actionButton("Load a file", () => picker.click()), actionButton("Erase everything", erase)];
    const about = "Your answers stay in this browser, and are sent nowhere. To go on elsewhere, or to keep a copy, save them to a file and load it there.";
    return make("div", { className: "record-controls" }, make("p", {}, about), notice(), make("p", { className: "actions" }, ...buttons, picker), status);
  }

  function notice() {
    refresh();
    return make("p", { className: "record-trouble", role: "status" }, warning());
  }

  // The round of practice under way belongs to this tab, and travels in no file.
  function round(latest) {
    try {
      if (latest !== undefined) sessionStorage.setItem(KEY, JSON.stringify(latest));
      return JSON.parse(sessionStorage.getItem(KEY));
    } catch {
      return null; // The notice says that nothing is kept.
    }
  }

  addEventListener("storage", () => dispatchEvent(new Event("record-changed")));
  addEventListener("pageshow", (event) => event.persisted && dispatchEvent(new Event("record-changed")));
  return {
    controls,
    notice,
    restart,
    round,
    get: (name, key) => refresh()[name].get(key),
    put: (name, key, entry) => change((own) => own[name].set(key, { at: new Date().toISOString(), ...entry })),
  };
})();
