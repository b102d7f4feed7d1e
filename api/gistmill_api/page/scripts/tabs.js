// The left pane's tabs. Each shows a view: its `nodes`, the spans that it has `cited`, the `lines`
// that Copy and Download give, and its `data`.

import { html } from "./dom.js";
import { sayError } from "./problems.js";
import { showProgress } from "./progress.js";

export class Tabs {
  current = "summary";
  #views = {};
  #loads = {};
  #loading = {};

  /** `onShow` is called whenever another view comes on screen. */
  constructor(parts, signal, onShow) {
    Object.assign(this, { parts, signal, onShow });
    const buttons = [...parts.pane.querySelectorAll("[data-tab]")];
    this.buttons = new Map(buttons.map((button) => [button.dataset.tab, button]));
    for (const [name, button] of this.buttons) button.onclick = () => this.open(name);
  }

  get view() {
    return this.#views[this.current];
  }

  get label() {
    return this.buttons.get(this.current).textContent;
  }

  open(name) {
    const isChange = name !== this.current;
    this.parts.reader.dataset.showing = this.current = name;
    for (const [other, button] of this.buttons) {
      button.ariaPressed = other === name;
      this.parts[other].hidden = other !== name;
    }
    if (isChange) this.onShow();
    if (!this.view) this.load(name);
  }

  set(name, view) {
    this.#views[name] = view;
    if (view.nodes) this.parts[name].replaceChildren(...view.nodes);
    if (name === this.current) this.onShow();
  }

  /** Offer a tab whose view comes from `load(signal, onProgress)` when it is first wanted. */
  offer(name, load) {
    this.#loads[name] = load;
    this.buttons.get(name).hidden = false;
  }

  withdraw(name) {
    this.buttons.get(name).hidden = true;
    if (name === this.current) this.open("summary");
  }

  async load(name) {
    if (this.#loading[name] || !this.#loads[name]) return;
    const stopping = (this.#loading[name] = new AbortController());
    const progress = showProgress(this.parts[name], () => {
      stopping.abort();
      this.open("summary");
    });
    progress.show("Reading");
    try {
      const signal = AbortSignal.any([this.signal, stopping.signal]);
      this.set(name, await this.#loads[name](signal, progress.showJob));
    } catch (error) {
      if (!error.code) throw error;
      const problem = html("div", { class: "problem", role: "alert" });
      this.parts[name].replaceChildren(sayError(problem, error, () => this.load(name)));
    } finally {
      this.#loading[name] = null;
    }
  }
}
