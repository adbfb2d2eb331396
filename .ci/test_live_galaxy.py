"""What planemo's tests cannot say: mail, awkward names, plain uploads, and equal rows."""

import os
import queue
import re
import secrets
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Message
from bioblend.galaxy import GalaxyInstance

ROOT = Path(__file__).parents[1]
DATA = ROOT / "test-data"
ADDRESS = f"biologist-{secrets.token_hex(4)}@example.org"
AWKWARD = """my "liver" mouse's $(touch x); `id` & co"""
PATIENCE = 600
EVERY_C = {"calls|by": "all", "result|kind": "tsv", "result|report": "none"}


class Inbox(Message):
    def __init__(self):
        super().__init__()
        self.messages = queue.Queue()

    def handle_message(self, message):
        self.messages.put(message)


class User:
    """An ordinary account with one history."""

    def __init__(self):
        url = os.environ["GALAXY_URL"]
        users = GalaxyInstance(url, os.environ["GALAXY_ADMIN_KEY"]).users
        account = users.create_local_user(ADDRESS.split("@")[0], ADDRESS, secrets.token_hex(8))
        self.galaxy = GalaxyInstance(url, users.create_user_apikey(account["id"]))
        self.history = self.galaxy.histories.create_history("Tests")["id"]

    def upload(self, path, name):
        """Galaxy detects the datatype, as it does in the upload dialogue."""
        job = self.galaxy.tools.upload_file(
            str(path), self.history, file_name=name, auto_decompress=True
        )
        return {"src": "hda", "id": job["outputs"][0]["id"]}

    def run(self, tool, inputs):
        payload = {"tool_id": tool, "history_id": self.history, "inputs": inputs}
        job = self.galaxy.make_post_request(f"{self.galaxy.url}/tools", payload)
        return {output["output_name"]: output for output in job["outputs"]}

    def finished(self, dataset):
        return self.galaxy.datasets.wait_for_dataset(dataset["id"], PATIENCE, 1, check=False)

    def rows(self, dataset):
        shown = self.finished(dataset)
        assert shown["state"] == "ok", shown["misc_info"]
        text = self.galaxy.datasets.download_dataset(dataset["id"]).decode()
        return [line.split("\t") for line in text.splitlines()]


@pytest.fixture(scope="module")
def user():
    return User()


@pytest.fixture(scope="module")
def uploads(user):
    files = {
        "fasta": DATA / "transcripts.fa",
        "sites": DATA / "sites.bed",
        "model": ROOT / "m5c_tools/models/mouse.joblib",
        "bad": DATA / "cases/protein.fa",
    }
    datasets = {key: user.upload(path, AWKWARD) for key, path in files.items()}
    for dataset in datasets.values():
        assert user.finished(dataset)["state"] == "ok"
    return datasets


@pytest.fixture(scope="module")
def single_job(user, uploads):
    inputs = {"input|fasta": uploads["fasta"], "model|species": "mouse"}
    return user.rows(user.run("m5c_predict_sites", inputs | EVERY_C)["sites"])


def published(user):
    workflows = user.galaxy.workflows.get_workflows(published=True)
    return {flow["name"]: flow["id"] for flow in workflows if flow["published"]}


def test_a_new_user_finds_every_workflow(user):
    assert len(published(user)) == len(list(ROOT.glob("galaxy_tools/workflows/*/*.ga")))


def test_a_finished_job_sends_its_mail(user, uploads):
    inbox = Inbox()
    sink = Controller(inbox, hostname="127.0.0.1", port=int(os.environ["SMTP_PORT"]))
    sink.start()
    try:
        inputs = {"input|fasta": uploads["fasta"]} | EVERY_C
        user.run("m5c_predict_sites", inputs | {"send_email_notification": True})
        message = inbox.messages.get(timeout=PATIENCE)
    finally:
        sink.stop()
    assert message["To"] == ADDRESS
    assert "Predict m5C sites" in message.get_payload(decode=True).decode()


def test_an_uploaded_model_scores_like_its_original(user, uploads, single_job):
    inputs = {
        "input|fasta": uploads["fasta"],
        "model|source": "history",
        "model|file": uploads["model"],
    }
    assert user.rows(user.run("m5c_predict_sites", inputs | EVERY_C)["sites"]) == single_job


def test_names_with_spaces_and_quotes_stay_text(user, uploads):
    """These two forms put a dataset's name on the command line."""
    inputs = {
        "mode|cut": "tissues",
        "mode|input|fasta": uploads["fasta"],
        "mode|tissues": {"values": [uploads["sites"]]},
    }
    windows = user.run("m5c_fasta_to_windows", inputs)["windows"]
    header, *rows = user.rows(windows)
    (tissue,) = {row[header.index("tissue")] for row in rows if row[header.index("label")] == "1"}
    inputs = {
        "table": {"src": "hda", "id": windows["id"]},
        "models_0|file": uploads["model"],
        "report": "none",
    }
    model = user.rows(user.run("m5c_evaluate_model", inputs)["metrics"])[1][0]
    assert tissue == model
    assert re.fullmatch(r"my \w*liver\w* mouse\w*s \w*touch x\w* \w*id\w* \w co", model)


def test_bad_input_turns_the_job_red_with_a_short_message(user, uploads):
    inputs = {"input|fasta": uploads["bad"]} | EVERY_C
    shown = user.finished(user.run("m5c_predict_sites", inputs)["sites"])
    assert shown["state"] == "error"
    assert "line 2" in shown["misc_info"]
    assert "Traceback" not in shown["misc_info"]


def test_parts_give_the_rows_of_a_single_job(user, uploads, single_job):
    galaxy = user.galaxy
    inputs = {"Transcripts": uploads["fasta"], "Species": "mouse", "Number of parts": 3}
    invocation = galaxy.workflows.invoke_workflow(
        published(user)["Predict m5C sites in parts"],
        inputs | {"Highest false positive rate": 1.0},
        history_id=user.history,
        inputs_by="name",
    )
    galaxy.invocations.wait_for_invocation(invocation["id"], PATIENCE, 1)
    merged = galaxy.invocations.show_invocation(invocation["id"])["outputs"]["Sites"]
    assert user.rows(merged) == single_job
    assert len(single_job) > 1000
    scans = galaxy.jobs.get_jobs(invocation_id=invocation["id"], tool_id="m5c_predict_sites")
    assert len(scans) == 3
