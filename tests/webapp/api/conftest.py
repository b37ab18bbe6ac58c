"""Every JSON answer that these tests get is also held to the published schema."""

import re
from functools import cache

import pytest
from django.test import Client
from jsonschema import Draft7Validator

from webapp.api.openapi import document


def strict(node):
    """As JSON Schema, and with no field in an answer that the schema leaves out."""
    if isinstance(node, list):
        return list(map(strict, node))
    if not isinstance(node, dict):
        return node
    node = {key: strict(value) for key, value in node.items()}
    if "properties" in node:
        node.setdefault("additionalProperties", False)
    return {"anyOf": [node, {"type": "null"}]} if node.get("nullable") is True else node


@cache
def schema():
    return strict(document())


def conform(response):
    match, method = response.wsgi_request.resolver_match, response.request["REQUEST_METHOD"].lower()
    path = match and "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", match.route).replace("{pk}", "{id}")
    if operation := schema()["paths"].get(path, {}).get(method):
        declared = operation["responses"][str(response.status_code)]
        if response.get("Content-Type") == "application/json":
            shape = declared["content"]["application/json"]["schema"]
            Draft7Validator(shape | {"components": schema()["components"]}).validate(response.json())
    return response


@pytest.fixture(autouse=True)
def _held_to_the_schema(monkeypatch):
    request = Client.request
    monkeypatch.setattr(Client, "request", lambda self, **options: conform(request(self, **options)))
