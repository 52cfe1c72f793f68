"""Serves Plotly's script, so that no browser asks an outside host for it."""

import gzip
from functools import cache
from pathlib import Path, PurePosixPath

import plotly
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import get_option


def plotly_address() -> str:
    return str(
        PurePosixPath("/", get_option("server.baseUrlPath"), f"plotly-{plotly.__version__}.js")
    )


@cache
def _packed_script() -> bytes:
    return gzip.compress(
        (Path(plotly.__file__).parent / "package_data/plotly.min.js").read_bytes(), 1
    )


def _serve(_request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "private, max-age=31536000, immutable"}
    return Response(_packed_script(), headers=headers, media_type="text/javascript")


def plotly_route() -> Route:
    return Route(plotly_address(), _serve)
