"""Against a mock that refuses what Alibaba OSS and Tencent COS refuse. It is reached as a proxy."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from store import files
from store.files import Files, addressing

ENTRY = "<Contents><Key>{}</Key><Size>1</Size><LastModified>2026-01-01T00:00:00Z</LastModified></Contents>"


class StrictBucket(BaseHTTPRequestHandler):
    def answer(self):
        url, objects = urlsplit(self.path), self.server.objects
        key, body = url.path[1:], self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if url.hostname != "fonts.oss.localhost":
            return 403, b"<Error><Code>SecondLevelDomainForbidden</Code></Error>"
        if self.command == "POST":
            return 400, b"<Error><Code>InvalidArgument</Code></Error>"
        if self.command == "PUT":
            time.sleep(self.server.put_seconds)
            objects[key] = body
            return 200, b""
        if self.command == "DELETE":
            objects.pop(key, None)
            return 204, b""
        if key:
            return (200, objects[key]) if key in objects else (404, b"")
        (prefix,) = parse_qs(url.query)["prefix"]
        entries = "".join(ENTRY.format(name) for name in objects if name.startswith(prefix))
        return 200, f"<ListBucketResult>{entries}</ListBucketResult>".encode()

    def respond(self):
        status, body = self.answer()
        self.send_response(status)
        for header in (
            ("Content-Length", len(body)),
            ("ETag", '"1"'),
            ("Last-Modified", self.date_time_string()),
        ):
            self.send_header(*header)
        with suppress(ConnectionError):  # the client has given up
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass

    do_GET = do_PUT = do_POST = do_DELETE = respond


@pytest.fixture
def bucket(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StrictBucket) as server:
        server.objects, server.put_seconds = {}, 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings = {
            "ENDPOINT_URL": f"http://oss.localhost:{server.server_port}",
            "PROXY_URL": f"http://127.0.0.1:{server.server_port}",
            "ALLOW_HTTP": "true",
            "ACCESS_KEY_ID": "test",
            "SECRET_ACCESS_KEY": "test",
            "REGION": "test",
        }
        for name, value in settings.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        yield server
        server.shutdown()


def test_files_work_where_the_bucket_must_be_in_the_host(bucket, monkeypatch):
    with pytest.raises(OSError, match="SecondLevelDomainForbidden"):
        Files("s3://fonts/prefix").put("hands/a/font", b"font")

    monkeypatch.setattr(files, "BUCKET_IN_HOST", (".localhost",))
    stored = Files("s3://fonts/prefix")
    for key in ("hands/a/font", "hands/b/font"):
        stored.put(key, b"font")
    assert (stored.get("hands/a/font"), stored.names("hands/a")) == (b"font", ["font"])
    stored.erase("hands/a")
    assert list(bucket.objects) == ["prefix/hands/b/font"]


def test_sending_may_take_longer_than_a_silence_may(bucket, monkeypatch):
    monkeypatch.setattr(files, "BUCKET_IN_HOST", (".localhost",))
    monkeypatch.setattr(files, "SILENT_SECONDS", 0.01)
    bucket.put_seconds = 0.2
    Files("s3://fonts").put("font", b"font")
    assert bucket.objects == {"font": b"font"}
    monkeypatch.setattr(files, "TRANSFER_SECONDS", 0.01)
    with pytest.raises(OSError, match=r"(?i)timed ?out"):
        Files("s3://fonts").put("font", b"font")


@pytest.mark.parametrize("host", ["oss-cn-hangzhou.aliyuncs.com", "cos.ap-guangzhou.myqcloud.com"])
def test_the_providers_are_known_by_their_endpoints(host):
    wanted = {"endpoint": f"https://fonts.{host}", "virtual_hosted_style_request": True}
    assert addressing("fonts", f"https://{host}") == addressing("fonts", f"https://fonts.{host}/") == wanted
    assert addressing("fonts", "") == addressing("fonts", "http://127.0.0.1:9000") == {}
