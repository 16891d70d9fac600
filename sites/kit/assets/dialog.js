// Modal dialogs, and the question that `data-confirm` asks before a form is sent.

(() => {
  const { closest, enhance, make } = WidgetParts;
  let isConfirmed = false;

  enhance("dialog[data-open]", HTMLDialogElement, (dialog) => dialog.showModal());

  document.addEventListener("click", (event) => {
    const dialog = document.getElementById(closest(event, "[data-opens]")?.dataset.opens ?? "");
    if (dialog instanceof HTMLDialogElement) {
      event.preventDefault();
      dialog.showModal();
    }
    closest(event, "[data-closes]")?.closest("dialog")?.close();
  });

  /** @param {DOMStringMap} wording @param {() => void} proceed */
  function ask({ confirm: question = "", confirmLabel = "OK" }, proceed) {
    const cancel = make("button", { type: "button", autofocus: "" }, "Cancel");
    const accept = make("button", { type: "button", class: "accept" }, confirmLabel);
    const dialog = make(
      "dialog",
      { class: "confirmation", role: "alertdialog", "aria-label": "Please confirm" },
      make("p", {}, question),
      make("div", {}, cancel, accept),
    );
    dialog.addEventListener("close", () => dialog.remove());
    cancel.addEventListener("click", () => dialog.close());
    accept.addEventListener("click", () => {
      dialog.close();
      proceed();
    });
    document.body.append(dialog);
    dialog.showModal();
  }

  // In the capturing phase, so that no other listener sees a form that may not be sent.
  document.addEventListener(
    "submit",
    (event) => {
      const { target: form, submitter } = event;
      if (!(form instanceof HTMLFormElement) || isConfirmed) return;
      const asker = [submitter, form].find((element) => element?.dataset.confirm);
      if (!asker) return;
      event.preventDefault();
      event.stopPropagation();
      ask(asker.dataset, () => {
        isConfirmed = true;
        form.requestSubmit(submitter);
        isConfirmed = false;
      });
    },
    true,
  );
})();
