/**
 * What the form that was filled in would send, without its passwords. Null if there is no form.
 *
 * @param {string | null} wantedId The form that a check names, if it names one.
 */
// biome-ignore lint/correctness/noUnusedVariables: the engine appends the call.
function unsentForm(wantedId) {
  // A form's own properties are shadowed by fields of the same name, such as `id`.
  /** @param {HTMLFormElement} form @param {string} name */
  const attribute = (form, name) => Element.prototype.getAttribute.call(form, name) ?? "";
  const controls = /** @type {HTMLInputElement[]} */ ([
    ...document.querySelectorAll("input, textarea, select"),
  ]);
  /** @param {HTMLInputElement | HTMLSelectElement} control */
  const isEdited = (control) => {
    if (control instanceof HTMLSelectElement) {
      const preset = [...control.options].findIndex((option) => option.defaultSelected);
      return control.selectedIndex > 0 ? control.selectedIndex !== preset : preset > 0;
    }
    const isTicked = control.type === "checkbox" || control.type === "radio";
    return isTicked
      ? control.checked !== control.defaultChecked
      : control.value !== control.defaultValue;
  };
  const forms = [...document.querySelectorAll("form")].map((form) => {
    const own = controls.filter((control) => control.form === form);
    const id = attribute(form, "id");
    return { form, own, id, named: Number(id === wantedId), edits: own.filter(isEdited).length };
  });
  forms.sort((a, b) => b.named - a.named || b.edits - a.edits || b.own.length - a.own.length);
  if (forms.length === 0) return null;

  const { form, own, id } = forms[0];
  const passwords = own.filter(({ type }) => type === "password").map(({ name }) => name);
  /** @type {[string, string][]} */
  const fields = [];
  new FormData(form).forEach((value, name) => {
    const text = typeof value === "string" ? value.replace(/\r\n?|\n/g, "\r\n") : value.name;
    if (!passwords.includes(name)) fields.push([name, text]);
  });
  const multipart = attribute(form, "enctype").toLowerCase() === "multipart/form-data";
  return { id, fields, multipart };
}
