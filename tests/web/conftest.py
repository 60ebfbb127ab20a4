"""The application, and members signed in to it."""

import pytest
from bs4 import BeautifulSoup
from flask import Flask
from jinja2 import FileSystemBytecodeCache

from bot import pipeline
from bot.members import one_time_link
from bot.web import create_app
from tests.web import seed


class Visitor:
    """A browser without scripts: it reads pages and sends their forms as they stand."""

    def __init__(self, app):
        self.client = app.test_client()

    def read(self, response):
        response.page = BeautifulSoup(response.text if response.mimetype == "text/html" else "", "lxml")
        response.words = " ".join(response.page.get_text(" ").split())
        return response

    def get(self, address, **options):
        return self.read(self.client.get(address, follow_redirects=True, **options))

    def post(self, address, **fields):
        token = self.get("/account").page.select_one("[name=csrf_token]")["value"]
        return self.read(
            self.client.post(address, data={"csrf_token": token} | fields, follow_redirects=True)
        )

    def submit(self, shown, ending, **typed):
        """Send the form of a page that was loaded earlier, found by the end of its action."""
        form = shown.page.select_one(f'form[action$="{ending}"]' if ending else "main form")
        fields = {
            field["name"]: field.text.removeprefix("\n")
            if field.name == "textarea"
            else field.get("value", "")
            for field in form.select("input[name], textarea[name]")
            if field.get("type") not in ("checkbox", "radio") or field.has_attr("checked")
        }
        address = form.get("action", shown.request.path)
        return self.read(self.client.post(address, data=fields | typed, follow_redirects=True))


@pytest.fixture(scope="session")
def _compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture(autouse=True)
def _compile_templates_once(monkeypatch, _compiled_templates):
    monkeypatch.setattr(Flask, "jinja_options", {"bytecode_cache": _compiled_templates})


@pytest.fixture
def app(desk):
    app = create_app(desk)
    app.testing = True
    return app


@pytest.fixture
def stranger(app):
    return Visitor(app)


@pytest.fixture
def sign_in(desk, app):
    def visitor(name, role=None):
        someone = Visitor(app)
        someone.get(
            one_time_link(desk, seed.member(desk, name, role), "signin").removeprefix(desk.settings.web.url)
        )
        return someone

    return visitor


@pytest.fixture
def ann(sign_in):
    return sign_in("Ann", "admin")


@pytest.fixture
def bo(ann, sign_in):
    return sign_in("Bo", "reviewer")


@pytest.fixture
def quick_checks(monkeypatch):
    """Edits are checked without the models: a text is supported if it holds one of the seeded reasons."""

    def check(desk, request, texts):
        backed = (any(reason in text for reason in seed.REASONS) for text in texts)
        return [
            seed.check_of(text, "supported" if ok else "review")
            for text, ok in zip(texts, backed, strict=True)
        ]

    monkeypatch.setattr(pipeline, "check", check)
