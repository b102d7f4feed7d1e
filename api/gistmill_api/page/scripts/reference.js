// The API reference, signed in with the page's key if there is one.

import { storedKey } from "./session.js";

const reference = SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#reference",
  deepLinking: true,
  validatorUrl: null,
  onComplete: () => storedKey() && reference.preauthorizeApiKey("ApiKey", storedKey()),
});
