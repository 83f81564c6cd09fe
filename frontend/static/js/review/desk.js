/** One label, open in its kind's own editor, with the reviewer's comments and verdicts. */
import { api } from "../api.js";
import { part } from "../dom.js";
import { Player } from "../player.js";
import { Transcript } from "../transcript.js";
import { asApiError } from "../workbench/assignment.js";
import { dialog, fillIn, showKeys } from "../workbench/dialogs.js";
import { same } from "../workbench/draft.js";
import { quoted, showComments } from "../workbench/feedback.js";
import { History } from "../workbench/history.js";
import { keyLabel, runShortcut } from "../workbench/keys.js";
import { mount } from "../workbench/mount.js";
import { editingKeys, listeningKeys } from "../workbench/shortcuts.js";
import { showNotice } from "../workbench/status.js";
import { claimLabel } from "./next.js";

/** @import { Comment } from "../workbench/feedback.js" */

/**
 * @typedef {object} Config
 * @property {number} label
 * @property {string} kind
 * @property {boolean} adjudicating
 * @property {Comment[]} earlier Of the last review of the same work.
 * @property {string} project
 * @property {string} homeUrl
 * @property {string} besideUrl
 */

export class ReviewDesk {
  #config;
  #kind;
  #task;
  #player;
  #transcript;
  #editor;
  #url;
  /** @type {object} */
  #draft;
  /** @type {History<object>} */
  #history = new History();
  /** @type {Comment[]} */
  #comments = [];
  #checked = false;
  /** Set while a verdict is out, and for good once it is stored. */
  #deciding = false;

  /**
   * @param {Config} config
   * @param {import("../workbench/kind.js").Kind<any>} kind
   * @param {import("../workbench/assignment.js").Task} task
   */
  constructor(config, kind, task) {
    this.#config = config;
    this.#kind = kind;
    this.#task = task;
    this.#url = `/api/v1/labels/${config.label}/`;
    this.#draft = kind.toDraft(task.label);
    this.#player = new Player(task);
    this.#transcript = new Transcript(task.utterances, this.#player, {
      language: task.recording.language,
      onChoose: (utterance) => this.#editor.choose?.(utterance),
      selectsWords: kind.selectsWords,
    });
    this.#editor = kind.open({
      assignment: task,
      player: this.#player,
      transcript: this.#transcript,
      draft: () => this.#draft,
      change: (draft, run) => {
        this.#history.record(this.#draft, run);
        this.#adopt(draft);
      },
      routes: { check: `${this.#url}check/` },
      signal: new AbortController().signal,
    });
    mount(task, this.#player, this.#transcript, this.#editor);
    part("workbench").dataset.assignment = "";
    part("submit-key")?.append(keyLabel("Mod+Enter"));
    this.#listen();
    this.#show();
    this.#showComments();
    this.#transcript.focus();
  }

  get #label() {
    return this.#kind.toLabel(this.#draft);
  }

  get #edited() {
    return !same(this.#label, this.#kind.toLabel(this.#kind.toDraft(this.#task.label)));
  }

  /** An unchanged label is not held to rules that came after it, or that its file never had. */
  get #problems() {
    return this.#checked && this.#edited ? this.#kind.check(this.#draft, this.#task) : {};
  }

  #listen() {
    const verdicts = [
      { action: "comment", keys: ["M"], does: "Comment on the utterance", run: () => this.#comment() },
      { action: "send-back", keys: ["B"], does: "Send back or reject", run: () => this.#sendBack() },
      { action: "pass", keys: ["S"], does: "Pass over", run: () => this.#goOn() },
      { action: "accept", keys: ["Mod+Enter"], does: "Accept or save", run: () => this.#accept() },
    ].filter(({ action }) => document.querySelector(`[data-action="${action}"]`));
    const showGuidelines = () => dialog("guidelines").showModal();
    const showTheKeys = () => showKeys({ ...groups, ...this.#editor.ownKeys });
    /** @type {Record<string, import("../workbench/keys.js").Shortcut[]>} */
    const groups = {
      Review: [
        ...verdicts,
        { keys: ["G"], does: "Guidelines", run: showGuidelines },
        { keys: ["?"], does: "These keys", run: showTheKeys },
      ],
      Edit: editingKeys(this.#transcript, this.#editor.shortcuts, (way) => this.#travel(way)),
      Listen: listeningKeys(this.#player, this.#transcript),
    };
    const shortcuts = Object.values(groups).flat();
    addEventListener("keydown", (event) => runShortcut(event, shortcuts));
    /** @type {Record<string, () => void>} */
    const actions = {
      ...Object.fromEntries(verdicts.map(({ action, run }) => [action, run])),
      undo: () => this.#travel("undo"),
      redo: () => this.#travel("redo"),
      keys: showTheKeys,
    };
    part("guidelines").onclick = showGuidelines;
    part("workbench").addEventListener("click", (event) => {
      const button = /** @type {Element} */ (event.target).closest("button");
      if (!button || button.closest("dialog")) return;
      if (event.detail) this.#transcript.focus();
      actions[button.dataset.action ?? ""]?.();
    });
    addEventListener("beforeunload", (event) => {
      if (!this.#deciding && (this.#edited || this.#comments.length)) event.preventDefault();
    });
  }

  /** @param {"undo" | "redo"} way */
  #travel(way) {
    const left = this.#draft;
    this.#adopt(this.#history[way](left));
    this.#editor.revealChange?.(left);
  }

  /** @param {object} draft */
  #adopt(draft) {
    this.#draft = draft;
    showNotice(null);
    this.#show();
  }

  #comment() {
    const utterance = this.#transcript.current;
    part("comment-utterance").textContent = quoted(utterance);
    fillIn("comment", ({ text }) => {
      if (text.trim()) this.#comments.push({ text, utterance: utterance.index });
      this.#showComments();
    });
  }

  #sendBack() {
    fillIn("send-back", ({ verdict, text }) =>
      this.#review({ verdict, comments: [...(text.trim() ? [{ text }] : []), ...this.#comments] }),
    );
  }

  async #accept() {
    this.#checked = true;
    this.#show();
    const [field] = Object.keys(this.#problems);
    if (field) return this.#editor.focus(field);
    const label = this.#edited ? this.#label : undefined;
    try {
      if (!this.#config.adjudicating) {
        await this.#review({ verdict: label ? "edited" : "accepted", label, comments: this.#comments });
      } else if (await this.#decide("PUT", "adjudication", { label })) {
        location.assign(this.#config.besideUrl);
      }
    } catch (error) {
      showNotice({ tone: "danger", text: asApiError(error).message });
    }
  }

  /** @param {object} review */
  async #review(review) {
    if (!(await this.#decide("POST", "review", { ...review, seen_status: this.#task.status }))) return;
    if (this.#task.status === "pending") await this.#goOn();
    else location.assign(this.#config.besideUrl);
  }

  /**
   * @param {string} method
   * @param {string} action
   * @param {object} body
   * @returns {Promise<boolean>} False if a verdict is out already.
   */
  async #decide(method, action, body) {
    if (this.#deciding) return false;
    this.#deciding = true;
    try {
      await api(method, `${this.#url}${action}/`, body);
      return true;
    } catch (error) {
      this.#deciding = false;
      throw error;
    }
  }

  async #goOn() {
    const next = await claimLabel(this.#config.project, this.#config.label).catch(() => null);
    location.assign(next ?? this.#config.homeUrl);
  }

  #show() {
    this.#editor.show(this.#draft, this.#problems);
    part("undo").toggleAttribute("disabled", !this.#history.canUndo);
    part("redo").toggleAttribute("disabled", !this.#history.canRedo);
    if (!this.#config.adjudicating)
      part("accept")?.replaceChildren(this.#edited ? "Accept with edits" : "Accept");
  }

  #showComments() {
    const { earlier } = this.#config;
    const { utterances } = this.#task;
    if (!this.#comments.length) {
      return showComments(
        earlier.length ? "The last review said" : "",
        earlier,
        utterances,
        this.#transcript,
      );
    }
    showComments(
      "Your comments, sent with your verdict",
      this.#comments,
      utterances,
      this.#transcript,
      (gone) => {
        this.#comments = this.#comments.filter((comment) => comment !== gone);
        this.#showComments();
      },
    );
  }
}
