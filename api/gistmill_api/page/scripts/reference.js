// The API reference, in the system's colours, and signed in with the page's key if there is one.

import { key } from "./session.js";

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange();

const reference = SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#reference",
  deepLinking: true,
  validatorUrl: null,
  onComplete: () => key && reference.preauthorizeApiKey("ApiKey", key),
});
