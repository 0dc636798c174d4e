"""Tests that a compiler that Paceline has fetched works from a folder with spaces in its name."""

import subprocess

from paceline.agent import installer


def test_specs_that_name_a_folder_with_spaces_are_escaped(tmp_path):
    folder = tmp_path / "100% my tools"
    specs = folder / "lib/gcc/target/14/conda.specs"
    specs.parent.mkdir(parents=True)
    specs.write_text(f"*cpp:\n+ -isystem {folder}/include\n\n")
    (folder / "include").mkdir()
    (folder / "include/fetched.h").write_text("found\n")

    def preprocessed():
        command = ["g++", f"-specs={specs}", "-E", "-P", "-x", "c++", "-"]
        return subprocess.run(command, input="#include <fetched.h>", capture_output=True, text=True).stdout.strip()

    assert preprocessed() == ""
    for _ in range(2):
        installer.escape_specs(folder)
        assert preprocessed() == "found"
