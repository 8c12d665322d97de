// Writes target/page/api.d.ts from the daemon's own OpenAPI description, so that a renamed field fails the page's type
// check.

import { compile } from "json-schema-to-typescript";
import { mkdirSync, writeFileSync } from "node:fs";
import { Daemon } from "./daemon.js";

const daemon = new Daemon();
await daemon.start({ flags: ["--blank"] });
const description = await (await fetch(`${daemon.url}api/openapi.json`)).json().finally(() => daemon.remove());
const { schemas } = description.components;

/** The daemon sends every field of an answer, even those that a request may leave out. */
function requireAll(schema, seen = new Set()) {
  if (!schema || typeof schema !== "object" || seen.has(schema)) return schema;
  seen.add(schema);
  if (schema.properties) schema.required = Object.keys(schema.properties);
  if (schema.$ref) requireAll(schemas[schema.$ref.split("/").pop()], seen);
  Object.values(schema).forEach((part) => requireAll(part, seen));
  return schema;
}

const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const jsonOf = (part) => part?.content?.["application/json"]?.schema;
const routes = { get: {}, post: {} };
for (const [path, { get, post }] of Object.entries(description.paths)) {
  const route = path.replace("/api/", "");
  const answerOf = ({ responses }) => requireAll(jsonOf(responses[202] ?? responses[200]));
  if (get && answerOf(get)) routes.get[route] = answerOf(get);
  if (post) routes.post[route] = object({ body: jsonOf(post.requestBody) ?? object({}), answer: answerOf(post) });
}
// A failure has a `problem` only if that tells more than its code.
schemas.Failure.required = ["error", "message"];

const root = object({
  gets: { title: "Gets", ...object(routes.get) },
  posts: { title: "Posts", ...object(routes.post) },
});
// Beside a reference, a comment or a default would make a type of its own.
const bare = (key, value) => (value?.$ref ? { $ref: value.$ref.replace("components/schemas", "$defs") } : value);
const schema = JSON.parse(JSON.stringify({ ...root, $defs: schemas }, bare));
const options = { additionalProperties: false, ignoreMinAndMaxItems: true, bannerComment: "", format: false };
mkdirSync("target/page", { recursive: true });
writeFileSync("target/page/api.d.ts", `declare namespace Api {\n${await compile(schema, "Routes", options)}}\n`);
