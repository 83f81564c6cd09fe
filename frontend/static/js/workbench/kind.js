/**
 * What the workbench asks of a kind of task. A kind named K is js/kinds/K.js, which exports `kind`, with
 * css/kinds/K.css and templates/workbench/kinds/K.html. The workbench keeps, saves, undoes and submits
 * drafts without looking inside them, so a draft is plain JSON and is replaced, never changed in place.
 */

/**
 * @template Draft
 * @typedef {object} Kind
 * @property {(saved: any) => Draft} toDraft From a stored draft, a label or null. Equal work gives equal JSON.
 * @property {(draft: Draft) => object} toLabel
 * @property {(draft: Draft, assignment: Assignment) => Problems} check The rules that block a submit.
 * @property {(draft: Draft, assignment: Assignment) => string} describe For choosing between two drafts.
 * @property {(context: Context<Draft>) => Editor<Draft>} open
 * @property {boolean} [selectsWords] A double click in the transcript selects a word.
 */

/**
 * @template Draft
 * @typedef {object} Context
 * @property {Assignment} assignment
 * @property {import("../player.js").Player} player
 * @property {import("../transcript.js").Transcript} transcript
 * @property {() => Draft} draft
 * @property {(draft: Draft, run?: string) => void} change Quick changes in the same `run` are undone together.
 * @property {{check: string, phrases?: string}} routes Where the server checks a label, and has earlier phrases.
 * @property {AbortSignal} signal Aborts when the assignment leaves the page.
 */

/**
 * @template Draft
 * @typedef {object} Editor
 * @property {HTMLElement} panel Goes beside the transcript.
 * @property {HTMLElement[]} actions Go beside Skip.
 * @property {import("./keys.js").Shortcut[]} shortcuts
 * @property {Record<string, import("./keys.js").KeyHelp[]>} [ownKeys] Keys that its parts handle, by heading.
 * @property {(utterance: import("../transcript.js").Utterance) => void} [choose] A row was clicked.
 * @property {(draft: Draft, problems: Problems) => void} show
 * @property {(field: string) => void} focus Goes to where a field's problem can be fixed.
 * @property {(earlier: Draft) => void} [revealChange] Brings what an undo or redo changed into view.
 * @property {() => number} [reached] The utterance that the work has got to, judging by the draft.
 */

/**
 * @typedef {Record<string, string>} Problems A sentence for each field that breaks a rule.
 * @typedef {import("./assignment.js").Task} Assignment
 */

/**
 * @param {string} name
 * @returns {Promise<Kind<any>>}
 */
export async function loadKind(name) {
  return (await import(`../kinds/${name}.js`)).kind;
}
