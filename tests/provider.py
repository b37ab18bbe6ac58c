"""An OpenID Connect provider on loopback, with Keycloak's paths and claims. It signs in whoever is named.

It insists on the client's secret, PKCE, a nonce and single use of a code, and can be made to sign wrongly.
"""

import logging
import secrets
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from threading import Thread
from urllib.parse import urlencode

import requests
from flask import Flask, redirect, request
from joserfc import jwt
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server

CLIENT, SECRET = "triagem", "the-clients-secret"
REALM = "/realms/court"
ENDPOINTS = {
    "authorization_endpoint": "auth",
    "token_endpoint": "token",
    "jwks_uri": "certs",
    "end_session_endpoint": "logout",
}


class Provider:
    def __init__(self):
        self.key = self.signing_key = RSAKey.generate_key(2048, {"kid": "1"})
        self.wrong_claims, self._people, self._codes = {}, {}, {}
        app = Flask(__name__)
        app.get(f"{REALM}/.well-known/openid-configuration")(self._discovery)
        for path in ENDPOINTS.values():
            url = f"{REALM}/protocol/openid-connect/{path}"
            app.add_url_rule(url, path, getattr(self, f"_{path}"), methods=["GET", "POST"])
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        self.issuer = f"http://127.0.0.1:{self.server.server_port}{REALM}"

    def know(self, subject, name, roles=()):
        claims = {"preferred_username": name, "name": name.title(), "realm_access": {"roles": list(roles)}}
        self._people[subject] = claims | {"sub": subject}

    def answer(self, url, subject):
        """Where it sends the browser back to. Someone it does not know is denied."""
        with requests.Session() as http:
            http.trust_env = False
            return http.post(url, data={"sub": subject}, allow_redirects=False).headers["Location"]

    def _discovery(self):
        urls = {name: f"{self.issuer}/protocol/openid-connect/{path}" for name, path in ENDPOINTS.items()}
        return urls | {"issuer": self.issuer, "id_token_signing_alg_values_supported": ["RS256"]}

    def _certs(self):
        return {"keys": [self.key.as_dict(private=False)]}

    def _auth(self):
        asked = request.args
        assert (asked["response_type"], asked["code_challenge_method"]) == ("code", "S256")
        if request.method == "GET":
            return "<form method=post><input name=sub></form>"
        answer = {"error": "access_denied"}
        if person := self._people.get(request.form["sub"]):
            answer = {"code": secrets.token_hex()}
            self._codes[answer["code"]] = asked, person
        return redirect(f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}")

    def _token(self):
        if (request.authorization.username, request.authorization.password) != (CLIENT, SECRET):
            return {"error": "invalid_client"}, 401
        asked, person = self._codes.pop(request.form["code"], ({}, {}))
        proof = urlsafe_b64encode(sha256(request.form["code_verifier"].encode()).digest()).decode().strip("=")
        if (asked.get("code_challenge"), asked.get("redirect_uri")) != (proof, request.form["redirect_uri"]):
            return {"error": "invalid_grant"}, 400
        now = int(time.time())
        claims = person | {
            "iss": self.issuer,
            "aud": CLIENT,
            "iat": now,
            "exp": now + 300,
            "nonce": asked["nonce"],
        }
        signed = jwt.encode({"alg": "RS256", "kid": "1"}, claims | self.wrong_claims, self.signing_key)
        return {"token_type": "Bearer", "access_token": secrets.token_hex(), "id_token": signed}

    def _logout(self):
        jwt.decode(request.args["id_token_hint"], self.key)
        return redirect(request.args["post_logout_redirect_uri"] + "?from=provider")


@contextmanager
def running_provider():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    provider = Provider()
    Thread(target=provider.server.serve_forever, args=[0.05], daemon=True).start()
    yield provider
    provider.server.shutdown()
