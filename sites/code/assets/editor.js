// The web editor: a file named like a license offers the templates.

(() => {
  const picker = document.getElementById("license-picker");
  const templates = picker?.querySelector("select");
  const path = document.getElementById("field-path");
  const content = document.querySelector("#editor textarea");
  if (!picker || !templates) return;
  if (!(path instanceof HTMLInputElement && content instanceof HTMLTextAreaElement)) return;

  const offer = () => {
    picker.hidden = !/(^|\/)(licen[cs]e|copying)(\.\w+)?$/i.test(path.value.trim());
  };
  path.addEventListener("input", offer);
  templates.addEventListener("change", () => {
    if (templates.value) content.value = templates.value;
  });
  offer();
})();
