// The API reference, signed in with the page's key if there is one.

import { key } from "./session.js";

const reference = SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#reference",
  deepLinking: true,
  validatorUrl: null,
  onComplete: () => key && reference.preauthorizeApiKey("ApiKey", key),
});
