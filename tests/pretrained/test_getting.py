"""Getting the models, from a hub that the test itself serves."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cresceptron import pretrained

BODY = b"x" * 3_000_000


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        self.send_response(403 if self.server.mood == "refusing" else 200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", '"abc"')
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(BODY)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    if not pretrained.installed():
        pytest.skip("needs the extra `pretrained`")
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.mood = [], "willing"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        environment = {
            name: value
            for name, value in os.environ.items()
            if "proxy" not in name.lower() and not name.startswith("HF_")
        } | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "CRESCEPTRON_MODELS": str(tmp_path / "models"),
        }
        server.python = lambda *words: subprocess.run(
            [sys.executable, *words], env=environment, capture_output=True, text=True
        )
        server.run = lambda *words: server.python("-m", "cresceptron_app", "models", *words)
        yield server
        server.shutdown()


def test_without_the_models_the_command_says_what_to_run(run):
    result = run("models")
    assert [row[-1] for row in result.rows[1:3]] == ["no", "no"]
    assert "models --download`" in result.out or "launch.py pretrained`" in result.out


def test_a_refused_download_is_one_line_and_can_be_run_again(hub):
    assert hub.run().returncode == 0 and not hub.asked
    hub.mood = "refusing"
    refused = hub.run("--download")
    assert refused.returncode == 1 and len(refused.stderr.splitlines()) == 1 and "403" in refused.stderr
    hub.mood = "willing"
    done = hub.run("--download")
    assert "244 MB" in done.stdout and "ready" in done.stdout and not done.stderr
    assert {path.split("/")[-1] for path in hub.asked if "resolve" in path} == {
        "config.json",
        "model.safetensors",
    }
    hub.asked.clear()
    assert hub.run("--download").returncode == 0 and not hub.asked


def test_progress_is_reported_and_a_damaged_model_is_named(hub):
    code = """
import numpy, cresceptron as c, cresceptron.pretrained as p
p.download(print)
try: c.outline_of(c.Retina(numpy.zeros((50, 50, 3), "uint8")), c.Prompt((5, 5, 20, 20)))
except c.CresceptronError as error: print(error)
"""
    said = hub.python("-c", code).stdout
    assert "3 156 SAM 2.1 tiny, in MB" in said
    assert "cannot be read as SAM 2.1 tiny" in said.splitlines()[-1]
