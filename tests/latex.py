"""Setting tables with a real LaTeX."""

import re
import shutil
import subprocess

from helpers import need


def assert_typesets(tables, folder):
    """They compile in a two-column article with no packages, and none overflows its column or page."""
    need(shutil.which("pdflatex"), "pdflatex on the PATH")
    assert tables
    body = "".join(f"Text.\n{table.read_text('ascii')}\\clearpage\n" for table in tables)
    (folder / "paper.tex").write_text(
        rf"\documentclass[twocolumn]{{article}}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:]
    log = (folder / "paper.log").read_text(errors="replace")
    assert not re.findall(r"Overfull.*|Float too large.*|Missing character.*", log)
