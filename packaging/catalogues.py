"""Brings the catalogues in translations/ up to date with the sources, C++ and Python alike.

python3 packaging/catalogues.py [FILE.ts]...

New strings arrive unfinished, for Qt Linguist; those that have gone are dropped.
"""

import ast
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def literals(node: ast.expr, scope: ast.AST) -> list[str]:
    """The texts that an argument can be: itself, either side of a condition, or what its name was last given."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return [node.value]
    if isinstance(node, ast.IfExp):
        return literals(node.body, scope) + literals(node.orelse, scope)
    given = [
        statement
        for statement in ast.walk(scope)
        if isinstance(statement, ast.Assign)
        and statement.lineno < node.lineno
        and ast.unparse(statement.targets[0]) == ast.unparse(node)
    ]
    if not given:
        raise ValueError(f"line {node.lineno}: a Failure's code and text must be literals, not {ast.unparse(node)}")
    return literals(max(given, key=lambda statement: statement.lineno).value, scope)


def python_messages() -> Iterator[tuple[str, str]]:
    for path in sorted((ROOT / "core/python").rglob("*.py")):
        module = ast.parse(path.read_text())
        for call in ast.walk(module):
            if isinstance(call, ast.Call) and ast.unparse(call.func) == "Failure":
                try:
                    codes, texts = (literals(argument, module) for argument in call.args[:2])
                except ValueError as error:
                    raise SystemExit(f"{path}, {error}") from error
                yield from ((code, text) for code in codes for text in texts)


def update(catalogues: list[Path]) -> None:
    lupdate = shutil.which("lupdate", path="/usr/lib/qt6/bin:/usr/lib64/qt6/bin") or "lupdate"
    with tempfile.TemporaryDirectory() as folder:
        stand_in = Path(folder, "python.cpp")
        quoted = ([json.dumps(part, ensure_ascii=False) for part in message] for message in python_messages())
        stand_in.write_text("".join(f"QT_TRANSLATE_NOOP({code}, {text});\n" for code, text in quoted))
        # message(code, text) marks a string for translation, with its code as the context.
        options = ["-silent", "-no-obsolete", "-locations", "none", "-tr-function-alias", "translate+=message"]
        sources = ["-extensions", "cpp,h", "-I", ".", "app", "core", "ui", str(stand_in)]
        command = [lupdate, *options, *sources, "-ts", *map(str, catalogues)]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    # Its warnings are of strings that it could not collect, or that would be looked up under another context.
    if result.returncode != 0 or result.stderr:
        raise SystemExit(result.stderr)


if __name__ == "__main__":
    update([Path(name).resolve() for name in sys.argv[1:]] or sorted((ROOT / "translations").glob("*.ts")))
