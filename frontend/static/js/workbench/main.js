/** The workbench page: takes a queue's assignments one after another, with the next one ready ahead. */
import { api } from "../api.js";
import { element, part } from "../dom.js";
import { Player } from "../player.js";
import { asApiError, assignmentUrl, claim, untilAnswered } from "./assignment.js";
import { Desk } from "./desk.js";
import { showGuidelines } from "./guidelines.js";
import { keyLabel } from "./keys.js";
import { loadKind } from "./kind.js";
import { causeOf } from "./status.js";
import { dropUnsent, readInHand, readUnsent, unsentIn } from "./storage.js";

/** @import { Assignment } from "./assignment.js" */

/**
 * @typedef {object} Config
 * @property {number} queue
 * @property {string} kind
 * @property {number} user
 * @property {number} today
 * @property {number | null} assignment
 * @property {number} guidelineVersion
 * @property {boolean} guidelinesChanged Since the version that the person last read or worked under.
 * @property {boolean} guidelinesRead
 * @property {string} homeUrl
 */

/** @type {Record<string, string>} */
const REFUSALS = {
  paused: "This queue is paused",
  waiting: "That was the last of the first round",
  not_admitted: "This queue is not open to you",
};

/** @type {Config} */
const config = JSON.parse(document.getElementById("workbench-config")?.textContent ?? "");
const kind = await loadKind(config.kind);

/** @type {{assignment: Assignment, player?: Player} | null} */
let ahead = null;
/** The claim of `ahead`, which has to end before another begins. */
let claimingAhead = Promise.resolve();

/**
 * @param {Assignment} assignment
 * @param {Player} [player] Already loading, if the assignment was fetched ahead.
 */
function open(assignment, player = new Player(assignment)) {
  part("ending").hidden = true;
  const desk = new Desk(config, kind, assignment, player, (outcome) => goOn(assignment, outcome));
  const isNewcomer = assignment.stage !== "work" && !config.guidelinesRead;
  if (config.guidelinesChanged || isNewcomer) showGuidelines(config);
  if (assignment.status === "submitted" || assignment.status === "rejected") return;
  // In this order, so that a lapsed claim is taken again before the person holds as many as they may.
  claimingAhead = desk.confirmClaim().then((held) => (held ? fetchAhead(assignment, player) : undefined));
}

/**
 * @param {Assignment} current
 * @param {Player} currentPlayer
 */
async function fetchAhead(current, currentPlayer) {
  // A whole recording takes hours, and someone else could have the next one meanwhile.
  if (current.clip === null) return;
  // A failure here costs only time: the claim is made again when it is needed, and reported then.
  const assignment = await claim(config.queue, current.id).catch(() => null);
  if (!assignment) return;
  /** @type {NonNullable<typeof ahead>} */
  const next = { assignment };
  ahead = next;
  const load = () => {
    if (ahead === next) next.player ??= new Player(assignment);
  };
  // On a thin connection, the media in hand comes first.
  if (currentPlayer.state === "loading") currentPlayer.addEventListener("state", load, { once: true });
  else load();
}

/**
 * @param {Assignment} ended
 * @param {import("./desk.js").Outcome} outcome
 */
async function goOn(ended, outcome) {
  report(ended, outcome);
  history.replaceState(null, "", location.pathname);
  if (outcome === "submitted" && ended.stage === "practice") {
    return location.assign(`${config.homeUrl}practice/${ended.id}/`);
  }
  if (outcome === "corrected" && ended.id === config.assignment) {
    return showEnding("Your correction is saved", "It replaces the earlier label.", "Go on labelling");
  }
  if (!ahead) await claimingAhead;
  const next = ahead;
  ahead = null;
  if (next) open(next.assignment, next.player);
  else openFrom(() => claim(config.queue));
}

/**
 * @param {Assignment} ended
 * @param {import("./desk.js").Outcome} outcome
 */
function report(ended, outcome) {
  if (outcome === "submitted" && !ended.label) part("today").textContent = String(++config.today);
  if (outcome === "submitted" && ended.stage !== "work") {
    part("last").replaceChildren("Last label submitted.");
  } else if (outcome === "reported") {
    part("last").replaceChildren("Last task reported to your lead.");
  } else if (outcome === "submitted" || outcome === "corrected") {
    const correct = element("a", { href: `?assignment=${ended.id}` }, "Correct it");
    part("last").replaceChildren("Last label submitted. ", correct);
  } else {
    part("last").replaceChildren(outcome === "skipped" ? "Last task skipped." : "");
  }
}

/** @param {() => Promise<Assignment | null>} find */
async function openFrom(find) {
  try {
    const assignment = await untilAnswered(find, (error) =>
      showEnding("Waiting for the server", `${causeOf(error)} This page keeps trying.`),
    );
    if (!assignment) {
      showEnding("All done for now", "Nothing is left for you in this queue.", "Check again");
    } else if (assignment.status === "skipped") {
      showEnding("You skipped this task", "A skipped task cannot be labelled.", "Go on labelling");
    } else {
      open(assignment);
    }
  } catch (caught) {
    const { code, message } = asApiError(caught);
    showEnding(REFUSALS[code] ?? "This task cannot be opened", message, "Check again");
  }
}

/** The assignment that was asked for, else one with unsent work, else the one before a reload, else a claim. */
async function findFirst() {
  if (config.assignment) return api("GET", assignmentUrl(config.assignment));
  for (const id of unsentIn(config.user, config.queue)) {
    const assignment = await findOwn(id);
    if (
      assignment &&
      !["skipped", "rejected"].includes(assignment.status) &&
      readUnsent(config.user, assignment)
    )
      return assignment;
    dropUnsent(config.user, id);
  }
  const inHand = readInHand(config);
  const resumed = inHand && (await findOwn(inHand.assignment));
  return resumed?.status === "open" ? resumed : claim(config.queue);
}

/**
 * @param {number} id
 * @returns {Promise<Assignment | null>}
 */
async function findOwn(id) {
  try {
    return await api("GET", assignmentUrl(id));
  } catch (error) {
    if (asApiError(error).status === 404) return null;
    throw error;
  }
}

/**
 * @param {string} title
 * @param {string} text
 * @param {string} [next] Names the link that opens the queue afresh.
 */
function showEnding(title, text, next = "") {
  part("ending-title").textContent = title;
  part("ending-text").textContent = text;
  part("ending-next").textContent = next;
  part("ending-next").hidden = !next;
  if (!part("ending").hidden) return;
  part("ending").hidden = false;
  part("ending-title").focus();
}

addEventListener("pagehide", () => {
  if (!ahead) return;
  // If this never arrives, the lease runs out instead.
  api("POST", assignmentUrl(ahead.assignment.id, "hand-back"), {}, { keepalive: true }).catch(() => {});
});
// A page that Back brings out of the browser's cache holds claims that it has given up.
addEventListener("pageshow", (event) => event.persisted && location.reload());

part("submit-key").textContent = keyLabel("Mod+Enter");
part("guidelines").onclick = () => showGuidelines(config);
openFrom(findFirst);
