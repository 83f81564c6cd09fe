/** One assignment, open on the page: its player, transcript, editor and draft. */
import { api } from "../api.js";
import { part } from "../dom.js";
import { Transcript } from "../transcript.js";
import { ActiveTime } from "./active-time.js";
import { asApiError, assignmentUrl } from "./assignment.js";
import { askAbout, askWhichDraft, askWhySkip, closeQuestions, showKeys } from "./dialogs.js";
import { KeptDraft } from "./draft.js";
import { showFeedback } from "./feedback.js";
import { showChangedGuidelines, showGuidelines } from "./guidelines.js";
import { History } from "./history.js";
import { runShortcut } from "./keys.js";
import { mount } from "./mount.js";
import { editingKeys, listeningKeys } from "./shortcuts.js";
import { causeOf, showNotice, showPlace } from "./status.js";
import { dropBookmark, keepBookmark, keepInHand, readBookmark, readInHand } from "./storage.js";

/** @import { ApiError } from "../api.js" */
/** @import { Shortcut } from "./keys.js" */
/** @import { Notice } from "./status.js" */
/** @typedef {"submitted" | "corrected" | "skipped" | "reported" | "left"} Outcome */

const LONGEST_RENEWAL_GAP_MS = 30_000;

export class Desk {
  #config;
  #kind;
  #assignment;
  #player;
  #onEnd;
  #transcript;
  #editor;
  #time;
  #draft;
  /** @type {History<object>} */
  #history = new History();
  #open = new AbortController();
  /** @type {AbortController | null} Set while a submit is out or waiting. */
  #submitting = null;
  /** @type {ApiError | null} What holds up the submit. */
  #delay = null;
  /** @type {ApiError | null} The last refusal, shown until the next change. */
  #refusal = null;
  #checked = false;
  /** @type {import("../suggestions/bar.js").SuggestionBar | null} */
  #suggestion = null;

  /**
   * @param {import("./main.js").Config} config
   * @param {import("./kind.js").Kind<any>} kind
   * @param {import("./assignment.js").Assignment} assignment
   * @param {import("../player.js").Player} player
   * @param {(outcome: Outcome) => void} onEnd
   */
  constructor(config, kind, assignment, player, onEnd) {
    this.#config = config;
    this.#kind = kind;
    this.#assignment = assignment;
    this.#player = player;
    this.#onEnd = onEnd;
    this.#transcript = new Transcript(assignment.utterances, player, {
      language: assignment.recording.language,
      onChoose: (utterance) => this.#editor.choose?.(utterance),
      selectsWords: kind.selectsWords,
    });
    this.#time = new ActiveTime(assignment.active_ms, player, this.#open.signal);
    const inHand = readInHand(config);
    if (inHand?.assignment === assignment.id) this.#time.catchUp(inHand.activeMs);
    this.#draft = new KeptDraft(config.user, assignment, kind, this.#time, {
      onStatus: () => this.#showStatus(),
      onReplaced: (replaced) => {
        this.#submitting?.abort();
        this.#history.record(replaced, "another tab");
        this.#show();
      },
      onConflict: (theirs) => this.#chooseDraft(theirs),
      onEndedElsewhere: () => this.#end("left"),
    });
    /** @type {import("./kind.js").Context<any>} */
    const context = {
      assignment,
      player,
      transcript: this.#transcript,
      draft: () => this.#draft.value,
      change: (draft, run) => this.#change(draft, run),
      routes: {
        check: assignmentUrl(assignment.id, "check"),
        phrases: assignmentUrl(assignment.id, "phrases"),
      },
      signal: this.#open.signal,
    };
    this.#editor = kind.open(context);
    this.#mount();
    this.#listen();
    this.#show();
    this.#resume();
    if (this.#draft.wasSubmitting) this.#submit();
    else if (assignment.suggests) this.#suggest(context);
  }

  /** @param {import("./kind.js").Context<any>} context */
  async #suggest(context) {
    const { offerSuggestion } = await import("../suggestions/bar.js");
    this.#suggestion = await offerSuggestion(this.#assignment.id, context);
  }

  /**
   * Renews the lease, and gives way to the next task if this one was lost before any work began.
   * @returns {Promise<boolean>} Whether it is still held and on the page.
   */
  async confirmClaim() {
    await this.#draft.renew();
    if (this.#guidelinesChanged) this.#readChanges();
    if (this.#draft.status !== "open" && !this.#draft.touched) this.#end("left");
    return this.#draft.status === "open" && !this.#open.signal.aborted;
  }

  get #guidelinesChanged() {
    return this.#draft.guidelineVersion > this.#config.guidelineVersion;
  }

  async #readChanges() {
    await showChangedGuidelines(this.#config, this.#assignment.id);
    this.#showStatus();
  }

  #mount() {
    const { id, clip, stage, feedback } = this.#assignment;
    part("workbench").dataset.assignment = String(id);
    part("before").hidden = !clip;
    part("before").ariaPressed = "false";
    part("stage").hidden = stage === "work";
    part("stage").textContent = stage === "practice" ? "Practice" : "Qualification";
    mount(this.#assignment, this.#player, this.#transcript, this.#editor);
    showFeedback(feedback[0], this.#assignment.utterances, this.#transcript);
    this.#showReady();
    scrollTo(0, 0);
    this.#transcript.focus();
  }

  /** Long work opens where it stopped. */
  #resume() {
    const index = readBookmark(this.#config.user, this.#assignment) ?? this.#editor.reached?.();
    const utterance = this.#assignment.utterances.find((each) => each.index === index);
    if (!index || !utterance) return;
    this.#player.seek(utterance.start_ms);
    this.#transcript.reveal(index, { atTop: true });
  }

  #bookmark() {
    if (!this.#editor.reached) return;
    const place = { index: this.#transcript.current.index, activeMs: this.#time.totalMs };
    keepBookmark(this.#config.user, this.#assignment, place);
  }

  #listen() {
    const { signal } = this.#open;
    const groups = this.#shortcuts();
    const shortcuts = Object.values(groups).flat();
    addEventListener("keydown", (event) => runShortcut(event, shortcuts), { signal });
    part("workbench").addEventListener("click", (event) => this.#click(event), { signal });
    this.#player.addEventListener("state", () => this.#showReady(), { signal });

    const store = () => {
      this.#draft.saveNow();
      this.#bookmark();
      keepInHand(this.#config, { assignment: this.#assignment.id, activeMs: this.#time.totalMs });
    };
    document.addEventListener("visibilitychange", () => document.hidden && store(), { signal });
    addEventListener("beforeunload", (event) => this.#draft.place === "nowhere" && event.preventDefault(), {
      signal,
    });
    const gapMs = Math.min((this.#assignment.lease_seconds * 1000) / 3, LONGEST_RENEWAL_GAP_MS);
    const renewing = setInterval(() => {
      if (this.#time.idle) return;
      this.#draft.renew();
      this.#bookmark();
    }, gapMs);
    signal.addEventListener("abort", () => clearInterval(renewing));
  }

  /** @returns {Record<string, Shortcut[]>} */
  #shortcuts() {
    return {
      Label: [
        ...editingKeys(this.#transcript, this.#editor.shortcuts, (way) => this.#travel(way)),
        { keys: ["Q"], does: "Ask or report", run: () => this.#ask() },
        { keys: ["S"], does: "Skip", run: () => this.#skip() },
        { keys: ["Mod+Enter"], does: "Submit", run: () => this.#submit() },
      ],
      Listen: listeningKeys(this.#player, this.#transcript),
      "Look up": [
        ...(this.#assignment.clip === null
          ? []
          : [{ keys: ["B"], does: "What came before", run: () => this.#toggleBefore() }]),
        { keys: ["G"], does: "Guidelines", run: () => showGuidelines(this.#config) },
        { keys: ["?"], does: "These keys", run: () => this.#showKeys() },
      ],
    };
  }

  #showKeys() {
    const { Label, ...others } = this.#shortcuts();
    const suggested = this.#suggestion && { Suggestions: this.#suggestion.shortcuts };
    showKeys({ Label, ...this.#editor.ownKeys, ...suggested, ...others });
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (!button || button.closest("dialog")) return;
    // After a click, Space should play rather than press the button again.
    if (event.detail) this.#transcript.focus();
    /** @type {Record<string, () => void>} */
    const actions = {
      // The second half of a double click would land on the next assignment.
      submit: () => event.detail < 2 && this.#submit(),
      skip: () => this.#skip(),
      ask: () => this.#ask(),
      undo: () => this.#travel("undo"),
      redo: () => this.#travel("redo"),
      before: () => this.#toggleBefore(),
      keys: () => this.#showKeys(),
    };
    actions[button.dataset.action ?? ""]?.();
  }

  /**
   * @param {object} draft
   * @param {string} [run]
   */
  #change(draft, run) {
    if (this.#submitting) return;
    this.#history.record(this.#draft.value, run);
    this.#adopt(draft);
  }

  /** @param {"undo" | "redo"} way */
  #travel(way) {
    if (this.#submitting) return;
    const left = this.#draft.value;
    const draft = this.#history[way](left);
    if (draft === left) return;
    this.#adopt(draft);
    this.#editor.revealChange?.(left);
  }

  /** @param {object} draft */
  #adopt(draft) {
    this.#refusal = null;
    this.#draft.change(draft);
    this.#show();
  }

  /** @param {object} theirs */
  async #chooseDraft(theirs) {
    this.#submitting?.abort();
    const describe = (/** @type {object} */ draft) => this.#kind.describe(draft, this.#assignment);
    const choice = await askWhichDraft(describe(this.#draft.value), describe(theirs));
    if (this.#open.signal.aborted) return;
    const mine = this.#draft.value;
    this.#history.record(choice === "mine" ? theirs : mine);
    this.#adopt(choice === "mine" ? mine : theirs);
  }

  async #toggleBefore() {
    const button = part("before");
    if (button.hidden) return;
    const showing = button.ariaPressed !== "true";
    try {
      const before = showing
        ? (await api("GET", assignmentUrl(this.#assignment.id, "before"))).utterances
        : [];
      if (this.#open.signal.aborted) return;
      this.#transcript.showBefore(before);
      button.ariaPressed = String(showing);
      this.#refusal = null;
    } catch (error) {
      this.#refusal = asApiError(error);
    }
    this.#showStatus();
  }

  #skip() {
    if (this.#submitting || this.#draft.status === "submitted") return;
    askWhySkip(async (why) => {
      await api("POST", assignmentUrl(this.#assignment.id, "skip"), why);
      this.#end("skipped");
    });
  }

  #ask() {
    if (this.#submitting) return;
    askAbout(this.#transcript.current, async (asking) => {
      // A report ends the claim, and the draft should be there if the task comes back.
      this.#draft.saveNow();
      await api("POST", assignmentUrl(this.#assignment.id, "questions"), asking);
      if (asking.topic !== "question" && this.#draft.status !== "submitted") return this.#end("reported");
      part("last").replaceChildren("Sent. The answer will be in your inbox.");
    });
  }

  async #submit() {
    if (this.#submitting) return;
    this.#checked = true;
    this.#refusal = null;
    const outcome = this.#draft.status === "submitted" ? "corrected" : "submitted";
    if (!Object.keys(this.#problems()).length) {
      this.#submitting = new AbortController();
      this.#showStatus();
      const onTrouble = (/** @type {ApiError} */ error) => {
        this.#delay = error;
        this.#showStatus();
      };
      try {
        const { signal } = this.#submitting;
        if (await this.#draft.submit(this.#config.guidelineVersion, onTrouble, signal))
          return this.#end(outcome);
      } catch (error) {
        this.#refusal = asApiError(error);
      }
      this.#submitting = this.#delay = null;
    }
    if (this.#open.signal.aborted) return;
    this.#show();
    const [field] = Object.keys(this.#problems());
    if (field) this.#editor.focus(field);
  }

  /** @param {Outcome} outcome */
  #end(outcome) {
    if (this.#open.signal.aborted) return;
    this.#open.abort();
    this.#submitting?.abort();
    if (outcome === "left") this.#draft.close();
    else this.#draft.end();
    if (outcome !== "left") dropBookmark(this.#config.user, this.#assignment.id);
    this.#player.destroy();
    closeQuestions();
    showPlace("untouched");
    part("desk").hidden = true;
    delete part("workbench").dataset.assignment;
    delete part("workbench").dataset.ready;
    this.#onEnd(outcome);
  }

  /** Broken rules are spelled out only once the person has tried to submit. */
  #problems() {
    if (!this.#checked) return {};
    const refused = Object.entries(this.#refusal?.fields ?? {}).map(([field, [why]]) => [field, why]);
    return { ...this.#kind.check(this.#draft.value, this.#assignment), ...Object.fromEntries(refused) };
  }

  #show() {
    this.#editor.show(this.#draft.value, this.#problems());
    this.#suggestion?.show();
    part("undo").toggleAttribute("disabled", !this.#history.canUndo);
    part("redo").toggleAttribute("disabled", !this.#history.canRedo);
    this.#showStatus();
  }

  #showReady() {
    part("workbench").dataset.ready = String(this.#player.state !== "loading");
  }

  #showStatus() {
    if (this.#open.signal.aborted) return;
    const submitted = this.#draft.status === "submitted";
    part("correcting").hidden = !submitted || this.#assignment.stage !== "work";
    part("skip").hidden = submitted;
    part("editor").inert = this.#submitting !== null;
    part("submit").ariaBusy = String(this.#submitting !== null);
    showPlace(this.#draft.place);
    showNotice(this.#notice());
  }

  /** @returns {Notice | null} The most pressing one. */
  #notice() {
    const { trouble, status, place } = this.#draft;
    const leave = { name: "Go to the next task", run: () => this.#end("left") };
    if (this.#delay) {
      const text = `${causeOf(this.#delay)} Your label will be submitted as soon as it can be.`;
      return { tone: "warn", text, action: { name: "Keep editing", run: () => this.#submitting?.abort() } };
    }
    if (this.#refusal) {
      const action = this.#refusal.code === "slot_taken" ? leave : undefined;
      return { tone: "danger", text: this.#refusal.message, action };
    }
    if (trouble && place !== "server") {
      const kept = place === "browser" ? "Your work is kept in this browser." : "Keep this page open.";
      return { tone: "warn", text: `${causeOf(trouble)} ${kept}` };
    }
    if (status === "rejected") {
      return { tone: "danger", text: "A reviewer passed this task on to someone else.", action: leave };
    }
    if (status === "lapsed") {
      const text =
        "Your claim ran out and could not be renewed. Your draft is kept, but a submit may be refused.";
      return { tone: "warn", text, action: leave };
    }
    if (this.#guidelinesChanged) {
      const action = { name: "Read the changes", run: () => this.#readChanges() };
      return { tone: "accent", text: "The guidelines have changed.", action };
    }
    return null;
  }
}
