"""Stands in for nvidia-smi, by replaying a transcript from this folder.

python replay.py TRANSCRIPT ARGUMENT...     Answers as the transcript's host would.
python replay.py --record > TRANSCRIPT      Records this host's own nvidia-smi.

A line `$ ARGUMENT` begins the answer to a call with that first argument, and `$ *` the answer to any call. The lines
`[exit N]` and `[takes N s]` give its exit status and its delay.
"""

import re
import subprocess
import sys
import time
from pathlib import Path


def read_answers(transcript):
    sections = re.split(r"^\$ (.+)\n", transcript.read_text(), flags=re.MULTILINE)
    return dict(zip(sections[1::2], sections[2::2], strict=True))


def replay(transcript, argument):
    answers = read_answers(transcript)
    for line in answers.get(argument, answers.get("*", "[exit 2]")).splitlines():
        if delay := re.fullmatch(r"\[takes (\d+) s\]", line):
            time.sleep(int(delay[1]))
        elif status := re.fullmatch(r"\[exit (\d+)\]", line):
            sys.exit(int(status[1]))
        else:
            print(line)


def record():
    for argument in read_answers(Path(__file__).with_name("mig.txt")):  # That host is asked every question.
        options = ["--format=csv,noheader,nounits"] if argument.startswith("--query") else []
        result = subprocess.run(["nvidia-smi", argument, *options], capture_output=True, text=True)
        print(f"$ {argument}\n{result.stdout}{result.stderr}", end="")
        if result.returncode:
            print(f"[exit {result.returncode}]")


if __name__ == "__main__":
    if sys.argv[1] == "--record":
        record()
    else:
        replay(Path(sys.argv[1]), sys.argv[2])
