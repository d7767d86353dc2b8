// Small helpers for the page. Users' text only ever becomes a text node.

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page lacks #${id}.`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} text */
export function say(text, isError = false) {
  byId("message").textContent = text;
  byId("message").classList.toggle("error", isError);
}

/** @param {unknown} error */
export const complain = (error) => say(messageOf(error), true);

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @type {(share: number) => string} */
export const percent = (share) => `${Math.round(share * 100)} %`;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/**
 * Wraps a task so that it never runs twice at once: calls that come meanwhile
 * become one more run.
 * @param {() => Promise<void>} task
 */
export function coalesced(task) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await task().catch(complain);
    }
    running = false;
  };
}

/** Gives the keys to the commands, also while no file is shown. */
export function focusEditor() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  byId("stage").focus({ preventScroll: true });
}
