// The language in which a file's text is read.

import { getFile } from "./api.js";
import { offerLanguages } from "./choices.js";
import { counted, focusEditor, messageOf, say, typed } from "./dom.js";
import { allFiles, reloadFiles } from "./files.js";
import { exchange, inTurn, isBusy } from "./session.js";
import { changed, onChange, state } from "./state.js";
import { alignTyped } from "./transcript.js";

const menu = typed("language", HTMLSelectElement);
const forAll = typed("language-all", HTMLButtonElement);
/** Whether all the files are being read anew, which goes on beside other work. */
let reading = false;

const chosen = () => ({ code: menu.value, name: menu.selectedOptions[0].text });

onChange(() => {
  const code = state.file?.language ?? "";
  if (isBusy() || menu.options.length === 0) return;
  if (![...menu.options].some(({ value }) => value === code)) menu.add(new Option(code, code));
  if (menu.value !== code) menu.value = code;
  menu.options[0].disabled = true;
  forAll.disabled = !reading && (code === "" || allFiles().length < 2);
  forAll.textContent = reading ? "Stop" : "For all";
});

menu.addEventListener("change", () => {
  const { code, name } = chosen();
  inTurn(async () => {
    // Arrow keys pass through other languages on their way.
    if (menu.value !== code) return;
    // Text that cannot be read in the old language stays pending.
    await alignTyped().catch(() => false);
    say(`Reading it as ${name}…`);
    await exchange({ action: "language", text: code });
    say(state.file?.note ?? `Read as ${name}.`);
  });
});

async function readAll() {
  const { code, name } = chosen();
  typed("add-language", HTMLSelectElement).value = code;
  const others = allFiles().filter(({ language }) => language !== code);
  const unchecked = others.filter(({ checked, foreign }) => !checked && !foreign);
  const failures = [];
  let done = 0;
  for (const { id } of unchecked) {
    if (!reading) break;
    say(`Reading ${done + failures.length + 1} of ${unchecked.length} as ${name}…`);
    try {
      await getFile(id, { start: 0, end: 0.001 }, { action: "language", text: code });
      done++;
    } catch (error) {
      failures.push(`${id}: ${messageOf(error)}`);
    }
  }
  await reloadFiles();
  const checked = others.length - unchecked.length;
  say(`${counted(done, "more file")} read as ${name}.${checked ? ` ${counted(checked, "file")} left alone, as checked or made elsewhere.` : ""}` +
    (failures.length ? ` ${failures.length} could not be, such as ${failures[0]}` : ""), failures.length > 0);
}

forAll.addEventListener("click", async (event) => {
  if (event.detail > 1) return;
  focusEditor();
  reading = !reading;
  changed();
  if (!reading) return;
  await inTurn(() => {});
  await readAll();
  reading = false;
  changed();
});

offerLanguages(menu, "Language…").then(changed);
