// Changing a name where it stands.

import { html } from "./dom.js";

/**
 * Put a box with `name` in place of `element`. Comes to the new name at Enter or on leaving the
 * box, or to null at Escape or if it is the same.
 */
export function askName(element, name, label) {
  const box = html("input", { dir: "auto", "aria-label": label, maxlength: 80, value: name });
  const field = html("span", { class: "field renaming" }, box);
  element.before(field);
  element.hidden = true;
  box.focus();
  box.select();
  return new Promise((resolve) => {
    function end(typed) {
      box.onblur = null;
      field.remove();
      element.hidden = false;
      resolve(typed && typed !== name ? typed : null);
    }

    box.onblur = () => end(box.value.trim());
    box.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      end(event.key === "Enter" && box.value.trim());
      (element.querySelector("button") ?? element).focus();
    };
  });
}
