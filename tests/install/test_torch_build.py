"""`make install` on a stand-in project, with folders in place of PyPI and PyTorch's index."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import distributions

import pytest

from preorder.config.locations import SHIPPED

CPU, CUDA = {"torch 2.0+cpu"}, {"torch 2.0", "nvidia-cublas 1"}
BACKEND = """
import shutil
def build_editable(folder, *arguments, **options):
    return shutil.copy("../own/product/product-1-py3-none-any.whl", folder).rpartition("/")[2]
"""


def publish(index, name, version, *requires):
    stem = f"{name.replace('-', '_')}-{version}"
    file = index / name / f"{stem}-py3-none-any.whl"
    file.parent.mkdir(parents=True, exist_ok=True)
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    fields += [f"Requires-Dist: {each}" for each in requires]
    with zipfile.ZipFile(file, "w") as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", "\n".join(fields))
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{stem}.dist-info/RECORD", "")
    links = [f'<a href="{each.name}">wheel</a>' for each in file.parent.glob("*.whl")]
    (file.parent / "index.html").write_text("<!DOCTYPE html>" + "".join(links))


class Machine:
    """Linux with no GPU, until a test says otherwise."""

    def __init__(self, folder):
        self.folder, self.checkout = folder, folder / "checkout"
        for version in ("2.0", "2.1"):
            publish(folder / "pypi", "torch", version, "nvidia-cublas")
        publish(folder / "pypi", "nvidia-cublas", "1")
        publish(folder / "pypi", "stanza", "1", "torch")
        publish(folder / "pytorch", "torch", "2.0+cpu")
        publish(folder / "own", "product", "1", "torch>=2", "stanza")
        (self.checkout / "envs").mkdir(parents=True)
        shutil.copy(SHIPPED / "Makefile", self.checkout)
        (self.checkout / "envs/requirements.txt").write_text("stanza==1\ntorch==2.0\n")
        (self.checkout / "backend.py").write_text(BACKEND)
        (self.checkout / "pyproject.toml").write_text(
            '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
        )
        self.add_program("uname", "echo Linux")
        self.add_program("nvidia-smi", "echo No devices were found")

    def add_program(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def make_install(self, *variables):
        """Returns the packages of PyTorch and CUDA that are then installed."""
        environment = {
            "PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}",
            "PYTHON": sys.executable,
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_INDEX_URL": (self.folder / "pypi").as_uri(),
            "TORCH_INDEX": (self.folder / "pytorch").as_uri(),
        }
        command = ["make", "install", *variables]
        self.done = subprocess.run(
            command, cwd=self.checkout, env=environment, capture_output=True, text=True
        )
        folders = list(map(str, self.checkout.glob(".venv/lib/*/site-packages")))
        installed = {f"{each.name} {each.version}" for each in distributions(path=folders)}
        assert ("product 1" in installed) == (self.done.returncode == 0), self.done.stderr
        return {each for each in installed if each.startswith(("torch", "nvidia"))}


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_without_a_gpu_no_cuda_is_fetched(machine):
    assert machine.make_install() == CPU
    assert machine.done.returncode == 0, machine.done.stderr


@pytest.mark.slow
def test_a_gpu_gets_cuda_even_beside_a_cpu_wheel(machine):
    machine.add_program("nvidia-smi", "echo 'GPU 0: NVIDIA H100 (UUID: GPU-1)'")
    publish(machine.folder / "pypi", "torch", "2.0+cpu")
    assert machine.make_install() == CUDA
    assert "torch 2.0+cpu" in machine.make_install("TORCH=cpu")


@pytest.mark.slow
def test_an_override_replaces_the_build_and_is_kept(machine):
    assert machine.make_install() == CPU
    assert machine.make_install("TORCH=gpu") == CUDA
    (machine.checkout / "envs/requirements.txt").touch()
    assert machine.make_install() == CUDA


@pytest.mark.slow
def test_without_pytorchs_index_a_cpu_build_that_was_asked_for_must_be_pips_own(machine):
    shutil.rmtree(machine.folder / "pytorch")
    assert machine.make_install("TORCH=cpu") == set()
    assert "Set TORCH_INDEX" in machine.done.stderr
    publish(machine.folder / "pypi", "torch", "2.0+cpu")
    assert machine.make_install("TORCH=cpu") == CPU


@pytest.mark.slow
def test_where_no_cpu_build_can_be_reached_the_default_says_so_and_takes_pypis(machine):
    shutil.rmtree(machine.folder / "pytorch")
    assert machine.make_install() == CUDA
    assert "No CPU build" in machine.done.stderr


@pytest.mark.slow
def test_macos_takes_pypis_build(machine):
    machine.add_program("uname", "echo Darwin")
    publish(machine.folder / "pypi", "torch", "2.0")
    assert machine.make_install() == {"torch 2.0"}
