// The left pane's tabs. Each shows a view: its `nodes`, the spans that it has `cited`, the `lines`
// that Copy and Download give, its `data`, and any `tables` to download.

import { loadInto } from "./loading.js";

export class Tabs {
  current = "summary";
  #views = {};
  #starts = {};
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
    if (!this.view) this.#starts[name]?.();
    if (!this.view) this.load(name);
  }

  set(name, view) {
    this.#views[name] = view;
    if (view.nodes) this.parts[name].replaceChildren(...view.nodes);
    if (name === this.current) this.onShow();
  }

  /** Offer a tab afresh. Its view comes from `load(signal, onProgress)` when it is first wanted. */
  offer(name, load) {
    this.#loading[name]?.abort();
    this.#views[name] = this.#loading[name] = null;
    this.#loads[name] = load;
    this.buttons.get(name).hidden = false;
    if (name === this.current) this.load(name);
  }

  /** For a tab that draws itself: `start()` is called when it is first opened, and must `set` a view. */
  whenOpened(name, start) {
    this.#starts[name] = start;
  }

  withdraw(name) {
    this.buttons.get(name).hidden = true;
    if (name === this.current) this.open("summary");
  }

  async load(name) {
    if (this.#loading[name] || !this.#loads[name]) return;
    const loading = (this.#loading[name] = new AbortController());
    const signal = AbortSignal.any([this.signal, loading.signal]);
    const view = await loadInto(this.parts[name], this.#loads[name], signal);
    if (signal.aborted) return;
    this.#loading[name] = null;
    if (view) this.set(name, view);
    else this.open("summary");
  }
}
