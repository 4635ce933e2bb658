"""Run a README's examples in the current folder: its Python, and its `pangaia` commands."""

import re
import subprocess
import sys
from pathlib import Path

# Enough for `pangaia play` to make one move and leave.
TYPED = "1\nquit\n"

readme = Path(sys.argv[1]).read_text(encoding="utf-8")
ran = 0
for language, block in re.findall(r"^```(\w+)\n(.*?)^```", readme, re.MULTILINE | re.DOTALL):
    commands = []
    if re.match(r"# \S+\.(toml|py)\n", block):  # A file, whose first line is its name.
        Path(block.split()[1]).write_text(block, encoding="utf-8")
    elif language == "python":
        commands = [[sys.executable, "-c", block]]
    elif language == "sh":
        commands = [
            ["bash", "-c", line] for line in re.findall(r"^pangaia .*", block, re.MULTILINE)
        ]
    for command in commands:
        subprocess.run(command, input=TYPED, text=True, check=True, stdout=subprocess.DEVNULL)
        ran += 1
if not ran:
    sys.exit("the README has no examples")
print(f"{ran} examples of the README ran")
