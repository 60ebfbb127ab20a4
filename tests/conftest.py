"""Shared fixtures: an isolated home, a real store, a controlled clock, and no way out to the network."""

import ipaddress
import os
import shutil
import socket
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import hypothesis
import pytest
from sqlalchemy import create_engine, make_url

from bot.config.settings import Settings
from bot.desk import STORE_NAME, open_desk

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.settings.load_profile("quick")

pytest_plugins = ["tests.quick"]

POSTGRESQL = os.environ.get("TEST_POSTGRESQL_URL")
"""A server on which tests may create databases. With `--postgresql`, every desk is kept there."""

# `make test` downloads the models first, so no test needs the hub.
os.environ["HF_HUB_OFFLINE"] = "1"


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="keep every desk on $TEST_POSTGRESQL_URL")


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "", "localhost")


@pytest.fixture(autouse=True, scope="session")
def _loopback_only():
    def guarded(original):
        def connect(self, address):
            if self.family != socket.AF_UNIX and not _is_loopback(address[0]):
                pytest.fail(f"a test tried to connect to {address[0]}")
            return original(self, address)

        return connect

    def resolve(host, *args, original=socket.getaddrinfo, **kwargs):
        if not _is_loopback(host):  # Addresses still parse, but no name is looked up.
            args, kwargs = args[:4], kwargs | {"flags": socket.AI_NUMERICHOST}
        return original(host, *args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", guarded(socket.socket.connect))
        patch.setattr(socket.socket, "connect_ex", guarded(socket.socket.connect_ex))
        patch.setattr(socket, "getaddrinfo", resolve)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("FACTREPLY_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FACTREPLY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return folder


class Clock:
    """Starts at the real time, since fake servers use it, and moves only when told."""

    def __init__(self):
        self.time = datetime.now(UTC)

    def __call__(self):
        return self.time

    def advance(self, **amount):
        self.time += timedelta(**amount)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def _empty_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    open_desk(folder, Settings()).store.close()
    return folder / STORE_NAME


@pytest.fixture
def postgresql_url():
    """A new, empty PostgreSQL database."""
    if not POSTGRESQL:
        pytest.skip("needs a PostgreSQL server in $TEST_POSTGRESQL_URL")
    server = make_url(POSTGRESQL).set(drivername="postgresql+psycopg")
    engine, name = create_engine(server, isolation_level="AUTOCOMMIT"), f"test_{uuid.uuid4().hex}"
    with engine.connect() as db:
        db.exec_driver_sql(f"CREATE DATABASE {name}")
        yield server.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
        db.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture
def make_desk(request, home, clock, monkeypatch, _empty_store):
    """`make_desk(posting={"undo_seconds": 0})` opens the test's store with those settings."""
    if request.config.getoption("--postgresql"):
        monkeypatch.setenv("FACTREPLY_DATABASE__URL", request.getfixturevalue("postgresql_url"))
    home.mkdir(exist_ok=True)
    if not (home / STORE_NAME).exists():
        shutil.copy(_empty_store, home / STORE_NAME)
    desks = []

    def make(**tables):
        desks.append(open_desk(home, Settings(**tables)))
        desks[-1].now = clock
        return desks[-1]

    yield make
    for desk in desks:
        desk.store.close()


@pytest.fixture
def desk(make_desk):
    return make_desk()


@pytest.fixture
def cli(monkeypatch, capsys):
    """`cli("queue", "list")` runs the command in this process and gives `(status, out, err)`."""
    from bot.cli.main import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["factreply", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return (ended.value.code or 0, *capsys.readouterr())

    return run
