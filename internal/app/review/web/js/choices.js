// What the server offers: languages, formats, and the extensions of transcripts.

import { getChoices } from "./api.js";

/** @import {Choices} from "./api.js" */

const RETRY_MS = 2000;

/** @returns {Promise<Choices>} */
const fetchChoices = () => getChoices().catch(() => new Promise((resolve) => setTimeout(resolve, RETRY_MS)).then(fetchChoices));

export const choices = fetchChoices();

/** @type {(menu: HTMLSelectElement, unnamed: string) => Promise<void>} */
export async function offerLanguages(menu, unnamed) {
  const { languages } = await choices;
  menu.replaceChildren(new Option(unnamed, ""), ...Object.entries(languages).map(([code, name]) => new Option(name, code)).sort((a, b) => a.text.localeCompare(b.text)));
}
