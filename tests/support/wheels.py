"""A package that pip can install without a network."""

import zipfile


def offer_tiny_package(folder):
    """Writes a wheel of the package `tiny`. Returns the environment variables that make pip look only there."""
    folder.mkdir()
    with zipfile.ZipFile(folder / "tiny-1.2-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "print('tiny is here')")
        wheel.writestr("tiny-1.2.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.2\n")
        wheel.writestr("tiny-1.2.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("tiny-1.2.dist-info/RECORD", "")
    return {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": str(folder)}
