import subprocess

import pytest
from celery import Celery
from kombu.exceptions import OperationalError

from tests.api.kit import free_port
from tests.cluster.servers import PASSWORD, Redis, await_answer
from worker.cluster import verified


def test_a_rediss_broker_must_show_a_trusted_certificate_for_its_name(require, tmp_path):
    require("redis-server", "openssl")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out certificate"
    names = "-subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"openssl {request} {names}".split(), cwd=tmp_path, check=True, capture_output=True)
    port = free_port()
    tls = f"--tls-port {port} --tls-cert-file certificate --tls-key-file key --tls-auth-clients no"
    server = Redis(tmp_path, *tls.split())

    def connect(host, query=""):
        celery = Celery(broker=verified(f"rediss://:{PASSWORD}@{host}:{port}/0{query}"), set_as_current=False)
        with celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)

    try:
        await_answer(server)
        trust = f"?ssl_ca_certs={tmp_path / 'certificate'}"
        connect("127.0.0.1", trust)
        for untrusted in (("127.0.0.1",), ("localhost", trust)):
            with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
                connect(*untrusted)
    finally:
        server.kill()
