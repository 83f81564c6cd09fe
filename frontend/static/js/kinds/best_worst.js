/** Best-Worst Scaling: the best and the worst of four unnamed summaries, for each of three criteria. */
import { element, part } from "../dom.js";

/** @import { Context, Editor, Kind, Problems } from "../workbench/kind.js" */
/** @typedef {"best" | "worst"} End */
/** @typedef {Record<string, Record<End, number | null>>} Draft By criterion: positions of summaries. */

/** @type {Record<string, string>} */
const CRITERIA = { fluency: "fluency", informativeness: "informativeness", overall: "overall quality" };
/** @type {End[]} */
const ENDS = ["best", "worst"];
/** The six picks, in the order in which the keys go through them. */
const STEPS = Object.keys(CRITERIA).flatMap((criterion) => ENDS.map((end) => ({ criterion, end })));

/** @type {Kind<Draft>} */
export const kind = {
  toDraft: (saved) =>
    Object.fromEntries(
      Object.keys(CRITERIA).map((criterion) => [
        criterion,
        { best: saved?.[criterion]?.best ?? null, worst: saved?.[criterion]?.worst ?? null },
      ]),
    ),
  toLabel: (draft) => draft,
  check,
  describe: (draft) =>
    STEPS.map(({ criterion, end }) => {
      const place = draft[criterion][end];
      return `The ${end} for ${CRITERIA[criterion]}: ${place === null ? "not picked" : place + 1}`;
    }).join("\n"),
  open,
};

/**
 * The first step that is not done, or -1.
 * @param {Draft} draft
 */
function firstGap(draft) {
  return STEPS.findIndex(({ criterion, end }) => draft[criterion][end] === null);
}

/**
 * @param {Draft} draft
 * @returns {Problems}
 */
function check(draft) {
  const gap = STEPS[firstGap(draft)];
  return gap ? { [gap.criterion]: `Pick the ${gap.end} summary for ${CRITERIA[gap.criterion]}.` } : {};
}

/**
 * @param {Context<Draft>} context
 * @returns {Editor<Draft>}
 */
function open({ assignment, draft, change }) {
  const template = /** @type {HTMLTemplateElement} */ (part("best-worst"));
  const panel = part("panel", document.importNode(template.content, true));
  /** @type {number | null} A step that was gone back to. Otherwise the keys fill the first gap. */
  let revisited = null;
  const step = () => revisited ?? firstGap(draft());

  /**
   * @param {number} at A step.
   * @param {number} place
   */
  function pick(at, place) {
    const { criterion, end } = STEPS[at];
    const choice = { ...draft()[criterion] };
    for (const each of ENDS) if (choice[each] === place) choice[each] = null;
    revisited = null;
    change({ ...draft(), [criterion]: { ...choice, [end]: place } });
  }

  /** @param {number} by */
  function move(by) {
    revisited = Math.min(Math.max((step() < 0 ? STEPS.length : step()) + by, 0), STEPS.length - 1);
    showStep();
  }

  const buttons = assignment.summaries.map((text, place) => {
    const own = STEPS.map(({ criterion, end }, at) => {
      const name = end === "best" ? "Best" : "Worst";
      const button = element("button", { type: "button", class: "button small" }, name);
      button.ariaLabel = `${name} for ${CRITERIA[criterion]}: summary ${place + 1}`;
      if (end === "worst") button.dataset.tone = "poor";
      button.onclick = () => pick(at, place);
      return button;
    });
    const words = element("p", { dir: "auto", lang: assignment.recording.language }, text);
    const summary = element(
      "th",
      { scope: "row" },
      element("div", {}, element("kbd", {}, `${place + 1}`), words),
    );
    const cells = Object.keys(CRITERIA).map((criterion, n) =>
      element("td", { "data-criterion": criterion }, ...own.slice(2 * n, 2 * n + 2)),
    );
    part("rows", panel).append(element("tr", {}, summary, ...cells));
    return own;
  });

  function showStep() {
    const now = STEPS[step()];
    const asking = now && [
      "Which is the ",
      element("strong", {}, now.end),
      " for ",
      element("strong", {}, CRITERIA[now.criterion]),
      "? ",
      element("span", { class: "hint" }, "Press 1 to 4, or click. [ goes back."),
    ];
    part("prompt", panel).replaceChildren(...(asking ?? ["All six are picked."]));
    for (const cell of panel.querySelectorAll("[data-criterion]")) {
      cell.classList.toggle("asked", cell.getAttribute("data-criterion") === now?.criterion);
    }
  }

  return {
    panel,
    actions: [],
    shortcuts: [
      ...buttons.map((_, place) => ({
        keys: [`${place + 1}`],
        does: `Pick summary ${place + 1}`,
        run: () => step() >= 0 && pick(step(), place),
      })),
      { keys: ["["], does: "Previous question", run: () => move(-1) },
      { keys: ["]"], does: "Next question", run: () => move(1) },
    ],
    show(shown, problems) {
      buttons.forEach((own, place) => {
        STEPS.forEach(({ criterion, end }, at) => {
          own[at].ariaPressed = String(shown[criterion][end] === place);
        });
      });
      part("error", panel).textContent = Object.values(problems)[0] ?? "";
      showStep();
    },
    focus() {
      revisited = null;
      showStep();
    },
  };
}
