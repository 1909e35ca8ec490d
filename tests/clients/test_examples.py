"""The examples, as `run` has built them, over TLS with a token."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from deployment import ROOT, STORY, Deployment

import docdyn

EXAMPLES = {
    "go": ["examples/go/build/order"],
    "java": ["java", "-jar", "examples/java/build/order.jar"],
    "node": ["node", "examples/node/order.js"],
    "python": [sys.executable, "examples/python/order.py"],
}
each_language = pytest.mark.parametrize("language", EXAMPLES)


def run(command: list[str], environment: dict[str, str], folder: Path = ROOT) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120, check=False
    )


def files(folder: Path, **texts: str) -> list[str]:
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [str(folder / name) for name in texts]


@each_language
def test_orders_a_story(secure: Deployment, tmp_path: Path, language: str) -> None:
    paths = files(tmp_path, d=STORY[0], a=STORY[2], c=STORY[3], b=STORY[1])
    result = run(EXAMPLES[language] + paths, secure.client_environment())
    assert result.returncode == 0, result.stderr
    assert result.stdout == "1. d (5 words)\n2. b (8 words)\n3. a (12 words)\n4. c (17 words)\n"


@each_language
def test_uploads_a_10_mb_document(secure: Deployment, tmp_path: Path, language: str) -> None:
    paths = files(tmp_path, short=STORY[0], long="headlines " * 1_000_000)
    result = run(EXAMPLES[language] + paths, secure.client_environment())
    assert result.stdout == "1. short (5 words)\n2. long (1000000 words)\n", result.stderr


@each_language
def test_reports_a_wrong_token(secure: Deployment, tmp_path: Path, language: str) -> None:
    (wrong,) = files(tmp_path, token="x" * 32)
    result = run([*EXAMPLES[language], wrong], {**secure.client_environment(), "DOCDYN_TOKEN_FILE": wrong})
    assert result.returncode != 0
    assert "unauthenticated" in result.stderr.lower()


def test_grpcurl(secure: Deployment, client: docdyn.Client) -> None:
    result = run(["examples/grpcurl/submit"], secure.client_environment())
    assert result.returncode == 0, result.stderr
    job = client.get(json.loads(result.stdout)["name"]).wait()
    assert list(job.timeline().id) == ["first", "second", "third"]


def test_the_manual(secure: Deployment, tmp_path: Path) -> None:
    times = ["2002-04-18", "2002-04-19", None, "2002-04-21"]
    pd.DataFrame({"cluster": "milan", "time": times, "text": STORY}).to_csv(tmp_path / "articles.csv", index=False)
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL))
    result = run([sys.executable, "-c", code], secure.client_environment(), tmp_path)
    assert result.returncode == 0, result.stderr
    assert "milan" in result.stdout
    assert (tmp_path / "results/report.html").exists()
