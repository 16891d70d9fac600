// The calculator's keys write into its field. The server works out the result.

const expression = document.getElementById("expression");
if (expression instanceof HTMLInputElement) connectKeys(expression);

/** @param {HTMLInputElement} field */
function connectKeys(field) {
  const result = document.getElementById("result");

  /** An operator on an empty field carries on from the last result. @param {string} key */
  const carried = (key) => {
    const last = result?.textContent ?? "0";
    if (field.value || last === "0" || !"+−×÷^%".includes(key)) return "";
    return last.startsWith("-") ? `(${last})` : last;
  };

  field.setSelectionRange(field.value.length, field.value.length);
  document.querySelector(".keys")?.addEventListener("click", ({ target: key }) => {
    if (!(key instanceof HTMLButtonElement) || key.type === "submit") return;
    const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
    if (key.id === "clear") {
      field.value = "";
      result?.replaceChildren("0");
    } else if (key.id === "erase") {
      field.setRangeText("", start === end ? Math.max(0, start - 1) : start, end, "end");
    } else {
      field.setRangeText(carried(key.value) + key.value, start, end, "end");
    }
    field.focus();
  });
}
