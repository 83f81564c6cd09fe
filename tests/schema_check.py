"""Middleware that holds each successful answer of the API, in any test, to the OpenAPI schema.

schemathesis cannot reach the routes that need a trained run, a mail server or a label in a certain state.
"""

import json
from functools import cache

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from jsonschema_rs import Draft202012Validator

from workspace.audit.log import operation_of

PREFIX = "/api/v1/"
SUCCESSES = {200, 201, 202, 204, 206}


@cache
def schema():
    return json.loads(OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True), None, {}))


@cache
def validator_of(operation, status):
    """None for a route that the schema leaves out, or an answer with no JSON."""
    method, path = operation.split()
    described = schema()["paths"].get(PREFIX + path, {}).get(method.lower())
    if described is None:
        return None
    assert status in described["responses"], f"The schema does not let {operation} give {status}."
    body = described["responses"][status].get("content", {}).get("application/json")
    return body and Draft202012Validator(body["schema"] | {"components": schema()["components"]})


def check_answers(get_response):
    def answer(request):
        response = get_response(request)
        if request.path.startswith(PREFIX) and request.resolver_match and response.status_code in SUCCESSES:
            operation = operation_of(request.method, request.resolver_match.route)
            if validator := validator_of(operation, str(response.status_code)):
                validator.validate(json.loads(response.content))
        return response

    return answer
