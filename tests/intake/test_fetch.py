"""Only the tests' own loopback servers are ever connected to. Other addresses meet a stand-in for the socket."""

import gzip
import shutil
import socket
import ssl
import subprocess
import time

import pytest

from bot.sources import fetch
from bot.sources.fetch import Fetcher, FetchError
from bot.sources.guard import is_public

PUBLIC = "93.184.216.34"


@pytest.fixture
def dialled(monkeypatch):
    """The addresses that would have been connected to. None is."""
    addresses = []

    def refuse(address, timeout):
        addresses.append(address[0])
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "create_connection", refuse)
    return addresses


def resolving(monkeypatch, *answers):
    answers = iter(answers)
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (ip, 80)) for ip in next(answers)]
    )


@pytest.mark.parametrize(
    "address",
    [
        *(
            "127.0.0.1",
            "10.1.2.3",
            "172.16.0.9",
            "192.168.1.1",
            "169.254.1.1",
            "100.64.0.1",
            "0.0.0.0",
            "224.0.0.1",
        ),
        *(
            "::1",
            "::",
            "fe80::1%1",
            "fd00::1",
            "fec0::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
            "ff02::1",
        ),
    ],
)
def test_special_addresses_are_not_public(address):
    assert not is_public(address)


def test_ordinary_addresses_are_public():
    assert all(map(is_public, [PUBLIC, "2606:2800:220:1::1", f"::ffff:{PUBLIC}"]))


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "127.1", "a.example@127.0.0.1"]
)
def test_loopback_is_refused_in_any_spelling(site, host):
    site.serve("/", "secret")
    with pytest.raises(FetchError, match=r"private address.*allow_hosts"):
        Fetcher().get(f"http://{host}:{site.server_port}/")
    assert site.requests == []


def test_a_name_with_any_private_address_is_refused(monkeypatch, dialled):
    resolving(monkeypatch, [PUBLIC, "127.0.0.1"])
    with pytest.raises(FetchError, match="private address"):
        Fetcher().get("http://checks.example/")
    assert dialled == []


def test_the_checked_address_is_used_even_if_dns_then_changes(monkeypatch, dialled):
    resolving(monkeypatch, [PUBLIC], ["127.0.0.1"])
    with pytest.raises(FetchError, match="couldn't be fetched"):
        Fetcher().get("http://checks.example/")
    assert dialled == [PUBLIC]


def test_a_redirect_gets_no_share_of_the_first_hosts_trust(site, make_site):
    inner = make_site()
    url = site.serve("/go", status=302, Location=inner.serve("/admin", "secret"))
    for fetcher, configured in ((Fetcher(allow_hosts=[site.host]), False), (Fetcher(), True)):
        with pytest.raises(FetchError, match="private address"):
            fetcher.get(url, configured=configured)
    assert (len(site.requests), inner.requests) == (2, [])


def test_a_redirect_to_a_file_is_refused(site, tmp_path):
    with pytest.raises(FetchError, match="isn't an http"):
        Fetcher().get(site.serve("/go", status=302, Location=(tmp_path / "x").as_uri()), configured=True)


def test_keys_reach_their_own_host_only(site, make_site):
    other = make_site()
    url = site.serve("/go", status=302, Location=other.serve("/there", "hello"))
    answer = Fetcher(allow_hosts=["127.0.0.1"]).get(url, params={"key": "s 3"}, headers={"X-Token": "s3"})
    assert (answer.body, site.requests[0].path, site.requests[0].headers["X-Token"]) == (
        b"hello",
        "/go?key=s+3",
        "s3",
    )
    assert (other.requests[0].path, other.requests[0].headers["X-Token"]) == ("/there", None)


def test_an_error_gives_the_status_and_the_wait_but_no_key(site, caplog):
    caplog.set_level("DEBUG")
    url = site.serve("/api", "bad key s3cret", status=429, Retry_After="30")
    with pytest.raises(FetchError) as raised:
        Fetcher().get(url + "?token=s3cret", params={"key": "s3cret"}, configured=True)
    assert (raised.value.status, raised.value.retry_after, raised.value.final) == (429, 30, False)
    assert "s3cret" not in repr(raised.value) + caplog.text


def test_redirects_are_limited(site):
    with pytest.raises(FetchError, match="redirects more than 8"):
        Fetcher().get(site.serve("/loop", status=302, Location="/loop"), configured=True)


def test_size_is_limited_once_unpacked(site):
    fetcher = Fetcher(allow_hosts=[site.host], max_bytes=2**20)
    assert (
        fetcher.get(site.serve("/small", gzip.compress(b"hello"), Content_Encoding="gzip")).body == b"hello"
    )
    with pytest.raises(FetchError, match="larger than 1 MB"):
        fetcher.get(site.serve("/bomb", gzip.compress(bytes(2**23)), Content_Encoding="gzip"))


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_cut_off(site, opening):
    def drip(handler):
        handler.wfile.write(opening)
        while True:
            handler.wfile.write(b"x")
            time.sleep(0.02)

    with pytest.raises(FetchError, match=r"no answer in 0\.2 s"):
        Fetcher(timeout=0.2).get(site.serve("/", drip), configured=True)


def test_a_download_that_is_cut_short_is_an_error(site):
    with pytest.raises(FetchError, match="cut off"):
        Fetcher().get(site.serve("/", "half", Content_Length="99"), configured=True)


def test_https_checks_the_certificate_against_the_hosts_name(make_site, tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make a certificate")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"
    files = ["-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    site = make_site(context)
    site.serve("/", "hello")
    with pytest.raises(FetchError, match="certificate isn't valid"):
        Fetcher().get(f"https://localhost:{site.server_port}/", configured=True)
    monkeypatch.setattr(fetch, "_tls", lambda: ssl.create_default_context(cafile=certificate))
    assert Fetcher().get(f"https://localhost:{site.server_port}/", configured=True).body == b"hello"
    with pytest.raises(FetchError, match="mismatch"):
        Fetcher().get(f"https://{site.host}/", configured=True)
