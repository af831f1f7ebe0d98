// Prints the client's wire types: the OpenAPI document's operations and schemas, and an export for each schema.
import { readFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const source = "service/documents/openapi.json";
const document = JSON.parse(readFileSync(source, "utf8"));
// The service also takes a number, but gives every id back as text, and the client compares the two.
document.components.schemas.Id = { type: "string" };
// A request may leave out a field that has a default.
const declarations = await openapiTS(document, { defaultNonNullable: false, silent: true });

console.log(`// Made by "scripts/web types" from ${source}. Do not edit.`);
console.log(astToString(declarations.filter(({ name }) => !["paths", "webhooks", "$defs"].includes(name.text))));
// The library's own `rootTypes` would leave out the descriptions.
for (const [name, { description }] of Object.entries(document.components.schemas)) {
  if (description) console.log(`/** ${description} */`);
  console.log(`export type ${name} = components["schemas"]["${name}"];`);
}
