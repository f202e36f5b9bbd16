// Questions, confirmations and passing messages.

import { button, h, iconButton } from "./dom.js";

const TOAST_SECONDS = 7;

export function toast(text, kind = "") {
  const note = h(`div.toast.${kind}`, h("span", text), iconButton("cross", "Dismiss", () => note.remove()));
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), 1000 * TOAST_SECONDS + 60 * text.length);
}

/** Show an error where the player is looking: in the open dialog if there is one. */
export function report(error) {
  const problem = [...document.querySelectorAll("dialog[open] > .problem")].pop();
  if (problem) {
    problem.textContent = error.message;
    problem.scrollIntoView({ block: "nearest" });
  } else toast(error.message, "bad");
}

/** A handler that reports what goes wrong, and cannot be started again while it runs. */
export function attempt(work) {
  let running = false;
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    if (running) return;
    const control = event?.submitter ?? event?.currentTarget;
    running = true;
    control?.setAttribute("aria-busy", true);
    try {
      await work(event);
    } catch (error) {
      report(error);
    } finally {
      running = false;
      control?.removeAttribute("aria-busy");
    }
  };
}

export function dialog(title, content, classes = "") {
  const box = h(`dialog.${classes}`, { "aria-label": title, onclose: () => box.remove() },
    h("h2", title), content, h("p.problem", { role: "alert" }), iconButton("cross", "Close", () => box.close()));
  document.body.append(box);
  box.showModal();
  return box;
}

/** A dialog that stays open, with all that was typed, until `submit` has succeeded. */
export function formDialog(title, fields, action, submit, { danger, extra, classes } = {}) {
  const form = h("form.stack", {
    onsubmit: attempt(async () => {
      await submit(Object.fromEntries(new FormData(form)), form);
      box.close();
    }),
  }, fields, h("div.row.end", extra,
    button("plain", "Cancel", () => box.close(), { autofocus: danger }),
    h(`button.${danger ? "danger" : "primary"}`, action)));
  const box = dialog(title, form, classes);
  return box;
}

export const confirmFirst = (title, warning, action, work) =>
  formDialog(title, h("p", warning), action, work, { danger: true });
