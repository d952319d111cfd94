"""The manual's batch script, under a Slurm of the test's own, with one node on the loopback address."""

import json
import os
import re
import socket
import subprocess
import time

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid() != 0, reason="Slurm's daemons need root")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def slurm(program, tmp_path):
    """Runs a command of Slurm in the test's folder."""
    home = tmp_path / "slurm"
    home.mkdir()
    host = socket.gethostname().split(".")[0]
    (home / "slurm.conf").write_text(
        f"ClusterName=test\nSlurmctldHost={host}(127.0.0.1)\nSlurmUser=root\nAuthInfo=socket={home}/munge\n"
        f"SlurmctldPort={free_port()}\nSlurmdPort={free_port()}\n"
        "CommunicationParameters=NoInAddrAny,NoCtldInAddrAny\n"
        f"StateSaveLocation={home}\nSlurmdSpoolDir={home}\n"
        f"SlurmctldPidFile={home}/control.pid\nSlurmdPidFile={home}/node.pid\n"
        "ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\nSlurmdParameters=config_overrides\n"
        f"NodeName={host} NodeAddr=127.0.0.1 CPUs=2\nPartitionName=all Nodes=ALL Default=YES\n"
    )
    environment = os.environ | {
        "SLURM_CONF": f"{home}/slurm.conf",
        "PATH": f"{program.parent}:{os.environ['PATH']}",
    }

    def call(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    call("mungekey", f"--keyfile={home}/key")
    files = [f"--{kind}-file={home}/{kind}" for kind in ("key", "pid", "seed")]
    daemons = [subprocess.Popen(["munged", "--foreground", "--force", f"--socket={home}/munge", *files])]
    try:
        wait_until((home / "munge").exists)
        daemons += [subprocess.Popen([name, "-D"], env=environment) for name in ("slurmctld", "slurmd")]
        wait_until(lambda: call("sinfo", "--noheader", "--format=%t") == "idle\n", 60)
        yield call
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait()


def test_a_job_that_meets_its_limit_goes_on_in_the_next(slurm, examples, tmp_path):
    manual = (examples.parent / "docs/mpi.md").read_text()
    (tmp_path / "job.sh").write_text(re.search(r"```sh\n(#!/bin/sh.*?)```", manual, re.DOTALL)[1])
    demo = (examples / "reservoir/DEMO.DATA").read_text()
    (tmp_path / "FIELD.DATA").write_text(demo.replace("SCHEDULE\n", "SCHEDULE\nTUNING\n0.01 0.02 /\n/\n/\n"))
    steps = tmp_path / "field/time_steps.csv"

    def run_until_signalled(more_than):
        job = slurm("sbatch", "--parsable", "job.sh").strip()
        wait_until(lambda: steps.exists() and steps.read_text().count("\n") > more_than + 1)
        slurm("scancel", "--signal=TERM", job)  # What --signal sends, without the four hours.
        wait_until(lambda: not slurm("squeue", "--noheader"))
        assert "of 2 ranks" in (tmp_path / f"slurm-{job}.out").read_text()
        record = json.loads((tmp_path / "field/run.json").read_text())
        assert record["status"] == "stopped"
        return record["counts"]["steps"], (tmp_path / f"slurm-{job}.out").read_text()

    first, _ = run_until_signalled(200)
    assert (tmp_path / "field/checkpoint.h5").exists()
    second, printed = run_until_signalled(first + 10)
    assert second > first and "resuming after step" in printed
