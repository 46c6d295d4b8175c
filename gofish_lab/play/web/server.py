"""Listening on this computer alone, and answering only the page that we opened."""

import logging
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable

import flask
from werkzeug.serving import make_server

from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.play.web.host import Host
from gofish_lab.play.web.routes import routes

ADDRESS = "127.0.0.1"
_OWN_NAMES = ADDRESS, "localhost"
_MOST_BYTES = 100_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def listening(port: int | None) -> socket.socket:
    """Return a socket that listens on this computer alone: on `port`, or else any free one."""
    port = whole_number("port", port or 0, 0, 65535)
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        why = os.strerror(error.errno or 0).lower()
        cure = "give another --port, or leave it out to use any free one"
        raise UsageError(f"cannot listen on port {port}: {why}; {cure}") from None


def create_app(host: Host, token: str) -> flask.Flask:
    """Return the app, which answers only requests from its own page that carry the token.

    The token is the first part of every path. A cookie would reach other ports' servers too.
    """
    app = flask.Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _MOST_BYTES
    app.register_blueprint(routes(host), url_prefix=f"/{token}")

    @app.before_request
    def refuse_strangers() -> flask.Response | None:
        """Refuse a request that comes from another page or lacks the token."""
        request = flask.request
        is_own_host = request.headers.get("Host", "").partition(":")[0] in _OWN_NAMES
        if not is_own_host or request.origin not in (None, f"http://{request.host}"):
            message = "gofish-lab answers only its own page."
        elif not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            message = (
                "This address is out of date or incomplete. gofish-lab prints a new one each time "
                "it starts: open that, and your games will be there."
            )
        else:
            return None
        return flask.Response(message, 403, mimetype="text/plain")

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.pop("Cache-Control", None)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return app


def serve(listener: socket.socket, host: Host, say: Callable[[str], None], opens: bool) -> None:
    """Serve until Ctrl-C. If it `opens`, the page is shown in the user's browser."""
    token, port = secrets.token_urlsafe(16), listener.getsockname()[1]
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # It would print every request.
    app, address = create_app(host, token), f"http://{ADDRESS}:{port}/{token}/"
    server = make_server(ADDRESS, port, app, threaded=True, fd=listener.fileno())
    say(f"Play at {address}\nCtrl-C stops the server.")
    if opens:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.serve_forever()
    say("\nYour games are saved.")
