// Switching the left pane between the summary, the chapters and the sentiment.

export function showTabs(parts) {
  const tabs = [...parts.pane.querySelectorAll("[data-tab]")];

  function open(name) {
    parts.reader.dataset.showing = name;
    for (const tab of tabs) {
      tab.ariaPressed = tab.dataset.tab === name;
      parts[tab.dataset.tab].hidden = tab.dataset.tab !== name;
    }
  }

  for (const tab of tabs) tab.onclick = () => open(tab.dataset.tab);
  return { open, offer: (name) => (tabs.find((tab) => tab.dataset.tab === name).hidden = false) };
}
