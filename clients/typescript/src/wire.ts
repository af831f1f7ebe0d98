// What goes over the wire: every schema of the OpenAPI document, and a few types that are derived from them.
import type { DialogPick, Interaction, operations } from "./openapi.js";

export type * from "./openapi.js";

type Json<Part> = Part extends { content: { "application/json": infer Value } } ? Value : never;
type Success<Responses> = Responses extends { 200: infer Response } ? Response : never;

/** An operation's query, body and answer, by its `operationId`. */
export type QueryOf<Id extends keyof operations> = NonNullable<operations[Id]["parameters"]["query"]>;
export type BodyOf<Id extends keyof operations> = Json<operations[Id]["requestBody"]>;
export type ReplyOf<Id extends keyof operations> = Json<Success<operations[Id]["responses"]>>;

export type Press = Omit<Interaction, "message" | "facts" | "wait">;
export type Message = Omit<Interaction, "wait"> & Required<Pick<Interaction, "message">>;
export type Choice = DialogPick & Required<Pick<DialogPick, "entered">>;
/** `cursor` is the last page's `next`. */
export type MatchPage = QueryOf<"listDirectors">;

/** With a `requestId`, a late retry does not undo what has been done since. */
export type Once = { requestId?: string };

export type ByType<Message extends { type: string }> = { [M in Message as M["type"]]: M };
