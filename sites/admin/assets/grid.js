// A grid's "Select all" box stands for every page, so it holds only while each row is ticked.

document.addEventListener("change", ({ target }) => {
  const every = document.querySelector("input[data-selects-every]");
  if (!(every instanceof HTMLInputElement) || !(target instanceof HTMLInputElement)) return;
  const boxes = [...document.querySelectorAll("input")].filter((box) => box.matches(".tick > *"));
  if (target === every) {
    for (const box of boxes) Object.assign(box, { checked: every.checked, indeterminate: false });
  } else if (boxes.includes(target) && !target.checked) {
    every.checked = false;
  }
});

// The dialogs of all bulk actions share one form, so Enter must choose the open one's button.
document.getElementById("bulk")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  const confirm = event.target.closest("dialog")?.querySelector("button[name=action]");
  if (confirm instanceof HTMLButtonElement) confirm.click();
});
