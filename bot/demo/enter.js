// Makes one Enter send a command that is complete. On its own, simcord's page spends Enter on
// whichever list is open, and ignores it while a request for suggestions is under way.

const form = document.getElementById("channel-composer");
const messageBox = document.getElementById("channel-composer-input");
const status = () => window.simcordPreview;

let usedArrows = false; // to reach an entry in a list, which Enter then chooses

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 20));
}

function isIdle() {
  const { pendingAction, awaitingRevision, commandPicker } = status();
  return !pendingAction && awaitingRevision === null && commandPicker.catalog.state !== "loading";
}

function passEnterToSimcord(field) {
  field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
}

async function onEnter(field, choosing) {
  await until(isIdle);
  const { state, query } = status().commandPicker;
  if (state === "browsing") {
    passEnterToSimcord(field); // picks the highlighted command
    const { draft } = status().commandPicker;
    const typedInFull = draft?.invocation === query.trim().toLowerCase();
    if (typedInFull && draft.submittable) form.requestSubmit();
  } else if (status().commandPicker.draft?.submittable && !choosing) {
    form.requestSubmit();
  } else {
    passEnterToSimcord(field);
  }
  // A picked command takes the keyboard's focus with it when it is sent.
  await until(isIdle);
  if (document.activeElement === document.body) messageBox.focus();
}

form.addEventListener(
  "keydown",
  (event) => {
    if (!event.isTrusted || event.isComposing) return;
    const choosing = usedArrows;
    usedArrows = event.key === "ArrowDown" || event.key === "ArrowUp";
    if (event.key !== "Enter" || event.shiftKey) return;
    if (event.target.matches("button:not(.command-chip)")) return;
    event.preventDefault();
    event.stopPropagation();
    onEnter(event.target, choosing);
  },
  { capture: true },
);
