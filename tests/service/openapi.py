"""Checks what the service sends against the OpenAPI document in the source tree.

The published document lets later releases add fields. Here each object is closed, so an undocumented field fails.
"""

import functools
import json
import re
from pathlib import Path

import jsonschema

DOCUMENT = json.loads((Path(__file__).resolve().parents[2] / "service" / "documents" / "openapi.json").read_text())
ROUTES = [(re.compile(re.sub(r"{\w+}", "[^/]+", path) + "/?"), methods) for path, methods in DOCUMENT["paths"].items()]
# A longer list is sampled, since the validator takes about a millisecond for each NPC or event.
WHOLE_LIST_ITEMS = 40


class Undocumented(AssertionError):
    pass


def resolved(part):
    while "$ref" in part:
        part = functools.reduce(dict.__getitem__, part["$ref"].split("/")[1:], DOCUMENT)
    return part


def merged(first, second):
    return first | second | {
        "properties": first.get("properties", {}) | second.get("properties", {}),
        "required": first.get("required", []) + second.get("required", []),
    }


def variants(schema):
    """The schema as alternatives with no allOf, oneOf or anyOf on top, so that each lists all of its fields."""
    own = dict(resolved(schema))
    parts, choices = own.pop("allOf", []), own.pop("oneOf", None) or own.pop("anyOf", None)
    groups = [variants(part) for part in parts]
    if choices:
        groups.append([variant for choice in choices for variant in variants(choice)])
    found = [own]
    for group in groups:
        found = [merged(so_far, variant) for so_far in found for variant in group]
    return found


def closed(schema):
    found = [dict(variant) for variant in variants(schema)]
    for variant in found:
        for key in variant.keys() & {"items", "additionalProperties"}:
            variant[key] = closed(variant[key])
        if "prefixItems" in variant:
            variant["prefixItems"] = [closed(item) for item in variant["prefixItems"]]
        if variant.get("properties"):
            variant["properties"] = {name: closed(field) for name, field in variant["properties"].items()}
            variant.setdefault("additionalProperties", False)
    return found[0] if len(found) == 1 else {"anyOf": found}


def any_of(validator, choices, value, schema):
    """Tries only the choices whose constants, such as `type`, match. That is quicker, and names the field at fault."""
    fields = value if isinstance(value, dict) else {}
    faults = []
    for choice in choices:
        constants = {name: field["const"] for name, field in choice.get("properties", {}).items() if "const" in field}
        if all(fields.get(name) == constant for name, constant in constants.items()):
            faults.append(list(validator.descend(value, choice)))
            if not faults[-1]:
                return []
    return min(faults, key=len, default=[jsonschema.ValidationError("no documented kind fits")])


Validator = jsonschema.validators.extend(jsonschema.Draft202012Validator, {"anyOf": any_of})


@functools.cache
def validator_for(schema_text):
    return Validator(closed(json.loads(schema_text)))


def sampled(value):
    """With each long list cut to its first items, and one more for each other set of keys."""
    if isinstance(value, dict):
        return {key: sampled(field) for key, field in value.items()}
    if isinstance(value, list):
        rest = {(item.get("type"), *item): item for item in value[WHOLE_LIST_ITEMS:] if isinstance(item, dict)}
        return [sampled(item) for item in (*value[:WHOLE_LIST_ITEMS], *rest.values())]
    return value


def check(value, schema, what):
    for error in validator_for(json.dumps(schema)).iter_errors(sampled(value)):
        place = "/".join(map(str, error.absolute_path))
        raise Undocumented(f"{what}, at /{place}: {error.message[:300]} in {str(error.instance)[:300]}")


def check_gateway_message(message):
    check(message, {"$ref": "#/components/schemas/GatewayMessage"}, "a gateway message")


class Response:
    """Checks a response's status and content type at once, and its body as it is read."""

    def __init__(self, method, target, status, content_type):
        self.what = f"{method} {target[:100]} gave {status}"
        self.content_type, self.content = (content_type or "").split(";")[0], None
        path = re.sub(r"^/worlds/[^/]+(?=/(?!members/).)", "", target.split("?")[0])
        # A preflight and the console's pages are no part of the API.
        if status < 400 and (method == "OPTIONS" or path.startswith("/console")):
            return
        verb = "get" if method == "HEAD" else method.lower()
        documented = next(
            (methods[verb]["responses"] for pattern, methods in ROUTES if verb in methods and pattern.fullmatch(path)),
            {"4XX": {"$ref": "#/components/responses/Refused"}},
        )
        response = resolved(documented.get(str(status)) or documented.get(f"{status // 100}XX", {}))
        if not response or status not in response.get("x-statuses", [status]):
            raise Undocumented(f"{self.what}, which is not documented")
        if self.content_type not in response.get("content", [""]):
            raise Undocumented(f"{self.what} as {self.content_type!r}, which is not documented")
        if method != "HEAD":
            self.content = response.get("content", {}).get(self.content_type)

    def check_body(self, body):
        if self.content and self.content_type == "application/json":
            check(json.loads(body), self.content["schema"], self.what)
        elif self.content_type == "text/event-stream":
            for line in body.split(b"\n"):
                self.check_line(line)

    def check_line(self, line):
        if self.content and line.startswith(b"data:"):
            check(json.loads(line[5:]), self.content["x-itemSchema"], f"{self.what} with an item")
