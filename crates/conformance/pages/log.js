// Lets a page say what happened to it, in a line of text at its end.

/** @param {string} words */
globalThis.log = (words) => {
  let line = document.getElementById("log");
  if (!line) {
    line = document.body.appendChild(document.createElement("p"));
    line.id = "log";
  }
  line.textContent += line.textContent ? ` | ${words}` : words;
};
