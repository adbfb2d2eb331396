"""Times one transcriptome on the command line and through Galaxy, and checks that they agree.

    scripts/galaxy --port 0 -- .galaxy/galaxy/bin/python benchmarks/galaxy.py human.fa.gz

Galaxy's environment has the API client, bioblend. Times are wall-clock: that is what a user waits.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bioblend.galaxy import GalaxyInstance

PREDICT_SITES = Path(sys.prefix).with_name("suite") / "bin/predict-sites"
PATIENCE = 3600
POLL = 0.5

seconds: dict[str, list[float]] = defaultdict(list)


@contextmanager
def timed(step: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[step].append(time.perf_counter() - start)


def measure(galaxy: GalaxyInstance, fasta: str, species: str, parts: int) -> None:
    history = galaxy.histories.create_history("Benchmark")["id"]

    def finished(dataset: dict[str, str]) -> str:
        return galaxy.datasets.wait_for_dataset(dataset["id"], PATIENCE, POLL)["id"]

    with timed("Command line"):
        command = [PREDICT_SITES, "--model", species, fasta]
        expected = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    with timed("Galaxy: upload"):
        upload = galaxy.tools.upload_file(fasta, history, file_type="fasta.gz")
        sequences = {"src": "hda", "id": finished(upload["outputs"][0])}
    tables = []
    for step, report in (("one job", "none"), ("one job with the PDF report", "pdf")):
        with timed(f"Galaxy: {step}"):
            inputs = {"input|fasta": sequences, "model|species": species, "result|report": report}
            job = galaxy.tools.run_tool(history, "m5c_predict_sites", inputs)
            tables.append(finished(job["outputs"][0]))
    workflow = galaxy.workflows.get_workflows(name="Predict m5C sites in parts", published=True)[0]
    with timed(f"Galaxy: split, {parts} scans and merge"):
        inputs = {"Transcripts": sequences, "Species": species, "Number of parts": parts}
        run = galaxy.workflows.invoke_workflow(
            workflow["id"], inputs, history_id=history, inputs_by="name"
        )
        galaxy.invocations.wait_for_invocation(run["id"], PATIENCE, POLL)
        tables.append(finished(galaxy.invocations.show_invocation(run["id"])["outputs"]["Sites"]))
    if any(galaxy.datasets.download_dataset(table) != expected for table in tables):
        sys.exit("Galaxy's table differs from the command line's.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("fasta", help="gzipped transcripts")
    parser.add_argument("--model", default="human")
    parser.add_argument("--parts", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    galaxy = GalaxyInstance(os.environ["GALAXY_URL"], os.environ["GALAXY_USER_KEY"])
    for _ in range(options.rounds):
        measure(galaxy, options.fasta, options.model, options.parts)
    print("| Route | Median seconds | Range |\n|---|---:|---:|")
    for step, times in seconds.items():
        print(f"| {step} | {statistics.median(times):.1f} | {min(times):.1f} to {max(times):.1f} |")


if __name__ == "__main__":
    main()
