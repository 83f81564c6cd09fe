"""An OpenID Connect provider on loopback, which can be told to get things wrong."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT, SECRET = "earmark", "a-secret"


def new_key():
    return RSAKey.generate_key(2048, {"kid": "only"})


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Requests)
        self.issuer, self.key, self.grants = f"http://127.0.0.1:{self.server_port}", new_key(), {}
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def approve(self, address, subject, key=None, **claims):
        """Someone signs in at `address`. Gives the one to which their browser is sent back."""
        asked, code, now = dict(parse_qsl(urlsplit(address).query)), secrets.token_hex(), int(time.time())
        usual = {"iss": self.issuer, "sub": subject, "aud": CLIENT, "iat": now, "exp": now + 60}
        token = jwt.encode(
            {"alg": "RS256", "kid": "only"}, usual | {"nonce": asked["nonce"]} | claims, key or self.key
        )
        self.grants[code] = asked["code_challenge"], token
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"


class Requests(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        if self.path == "/keys":
            return self.answer({"keys": [self.server.key.as_dict(private=False)]})
        paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
        return self.answer({"issuer": issuer} | {name: issuer + path for name, path in paths.items()})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge, token = self.server.grants.pop(form.get("code"), (None, None))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        client = base64.b64decode(self.headers["Authorization"].removeprefix("Basic ")).decode()
        if (proof.decode().rstrip("="), client) != (challenge, f"{CLIENT}:{SECRET}"):
            return self.answer({"error": "invalid_grant"}, 400)
        return self.answer({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def answer(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
