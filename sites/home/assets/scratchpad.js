// Saves the notes as they are typed.

const notes = document.getElementById("notes");
if (notes instanceof HTMLTextAreaElement) saveWhileTyping(notes);

/** @param {HTMLTextAreaElement} area */
function saveWhileTyping(area) {
  const status = document.getElementById("saving");
  let isSaving = false;

  // One request at a time, and then the latest text, so that no timer is needed.
  const save = async () => {
    if (isSaving) return;
    isSaving = true;
    const text = area.value;
    const response = await fetch(location.pathname, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams({ notes: text }),
    }).catch(() => undefined);
    isSaving = false;
    if (area.value !== text) await save();
    else status?.replaceChildren(response?.ok ? "Saved" : "Not saved. Try the Save button.");
  };

  area.setSelectionRange(area.value.length, area.value.length);
  area.addEventListener("input", save);
  window.addEventListener("pagehide", () => {
    const latest = new URLSearchParams({ notes: area.value });
    if (isSaving) navigator.sendBeacon(location.pathname, latest);
  });
}
