const docs = document.getElementById("docs");

// Swagger UI makes up a value for every field ("string", 0, today), and sends it unless it is cleared. Those would name
// a file, date a revision or decide a candidate. So a request starts with only its required fields, and those empty.
function withEmptyRequests(spec) {
  const operations = Object.values(spec.paths).flatMap(Object.values);
  for (const request of operations.map(({ requestBody }) => requestBody).filter(Boolean)) {
    const [[type, body]] = Object.entries(request.content);
    request.content = { [type]: body }; // JSON, unless it takes a file. A form cannot tell empty from left out
    const schema = spec.components.schemas[body.schema.$ref?.split("/").pop()] ?? body.schema;
    if (type === "application/json") {
      body.example = Object.fromEntries((schema.required ?? []).map((name) => [name, ""]));
    } else {
      for (const field of Object.values(schema.properties)) if (!("default" in field)) field.example = "";
    }
  }
  return spec;
}

fetch(`${docs.dataset.schema}?format=json`)
  .then((response) => response.json())
  // With no validator, the page asks nothing of any other host.
  .then((spec) => SwaggerUIBundle({ domNode: docs, spec: withEmptyRequests(spec), validatorUrl: null, deepLinking: true, filter: true }))
  .catch(() => (docs.textContent = "The API's schema could not be loaded. Reload this page to try again."));
