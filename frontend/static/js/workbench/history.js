const STEPS_KEPT = 500;
const RUN_GAP_MS = 1000;

/**
 * Undo and redo over whole drafts.
 * @template Draft
 */
export class History {
  /** @type {Draft[]} */
  #past = [];
  /** @type {Draft[]} */
  #future = [];
  #run = { name: "", at: 0 };

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * @param {Draft} replaced The draft that a change is about to replace.
   * @param {string} [run] Changes of one run with no pause between them, such as typing, make one step.
   */
  record(replaced, run = "") {
    const at = performance.now();
    const continues = run && run === this.#run.name && at - this.#run.at < RUN_GAP_MS;
    if (!continues) this.#past = [...this.#past.slice(1 - STEPS_KEPT), replaced];
    this.#future = [];
    this.#run = { name: run, at };
  }

  /** @param {Draft} current */
  undo(current) {
    return this.#step(this.#past, this.#future, current);
  }

  /** @param {Draft} current */
  redo(current) {
    return this.#step(this.#future, this.#past, current);
  }

  /**
   * @param {Draft[]} from
   * @param {Draft[]} to
   * @param {Draft} current
   */
  #step(from, to, current) {
    this.#run.name = "";
    if (from.length) to.push(current);
    return from.pop() ?? current;
  }
}
