"""check_exports.py NM LIBRARY LIST...: fails unless the library exports just the listed names."""

import subprocess
import sys
from pathlib import Path

nm, library, *lists = sys.argv[1:]
table = subprocess.check_output([nm, "--dynamic", "--defined-only", library], text=True)
exported = {line.split()[-1] for line in table.splitlines()}
listed = {name for path in lists for name in Path(path).read_text().split()}
problems = [f"{name} is no longer exported" for name in sorted(listed - exported)]
problems += [f"{name} is exported but not listed" for name in sorted(exported - listed)]
sys.exit("\n".join(problems) or None)
