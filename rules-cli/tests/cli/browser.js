// Uses a report as a person would. The tests add this to the end of the page.

const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const errors = [];
addEventListener("error", (event) => errors.push(`${location.hash}: ${event.message}`));

/** Does `action`, and waits until the view that it leads to is drawn. */
const navigate = (action) => new Promise((done) => { addEventListener("hashchange", done, { once: true }); action(); });
const follow = (link) => link.hash === location.hash || navigate(() => link.click());
const visit = (name) => follow(all("nav a, .tabs a").find((link) => (link.title || link.textContent) === name));

function enter(selector, value, kind = "input") {
  const [field] = all(`main ${selector}`);
  field.value = value;
  field.dispatchEvent(new Event(kind));
}

const choose = (value) => navigate(() => enter("select", value, "change"));

async function explore() {
  const seen = {};
  await visit("Hero");
  seen.plots = all(".plot .curve").length;
  enter("[type=range]", 19);
  seen.atLevel20 = [texts(".plot h3")[0], texts(".plot output")[0]];
  enter("[type=search]", "hp");
  seen.filtered = texts(".plot h3");
  await choose("Weapon");
  seen.byWeapon = texts(".plot h3");
  await visit("Dependencies");
  await choose("Max HP");
  [seen.before, seen.after] = [".before", ".after"].map((side) => texts(`.graph ${side} text`).sort());
  await visit("Buff");
  seen.bless = texts("tbody tr:first-child .change");
  await visit("Weapons");
  enter("[type=search]", "1D8 sword");
  seen.found = texts("td:first-child");
  enter("[type=search]", "");
  [1, 2].forEach(() => all("th button").at(-1).click());
  seen.dearestFirst = texts("td:first-child");
  await visit("loot/armoury");
  seen.barsInEighths = all(".bar").map((bar, _, [first]) => Math.round((8 * bar.offsetWidth) / first.offsetWidth));
  await visit("loot/chest");
  enter("[type=range]", 2);
  seen.goldAtDepth3 = texts("tbody tr:first-child td")[2];
  return errors.length > 0 ? errors : seen;
}

/** Opens every page and tab, and the first choices of each. */
async function tour() {
  const result = { flaws: errors, views: 0, viewsWithMarkup: 0, mostElements: 0 };
  const inspect = () => {
    const [main] = all("main"), flaw = main.innerHTML.match(/<img|NaN|undefined|Infinity|\[object/);
    if (flaw || !main.querySelector("h1")) errors.push(`${location.hash}: ${flaw ?? "empty"}`);
    result.views += 1;
    result.viewsWithMarkup += main.textContent.includes("<img src=x");
    result.mostElements = Math.max(result.mostElements, all("main *").length);
  };
  for (const link of all("nav a")) {
    await follow(link);
    inspect();
    for (const tab of texts(".tabs a")) {
      await visit(tab);
      inspect();
      for (const option of texts("main option").slice(0, 12)) {
        await choose(option);
        inspect();
      }
    }
  }
  return result;
}

async function run(scenario) {
  const result = JSON.stringify(await scenario().catch((error) => error.stack)).replaceAll("<", "\\u003c");
  document.body.append(Object.assign(document.createElement("script"), { id: "result", type: "text/plain", text: result }));
}
