"""limits.py TOOL FILE: writes each hostile input to FILE, and expects its error."""

import subprocess
import sys
from pathlib import Path

DOUBLING = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(60))
TOO_MUCH = "in tokens, exceeds the limit of 33554432"
CASES = [
    ("#include __FILE__\n#include __FILE__\n", "#include exceeds the limit of 200"),
    ("#define F(x) x\n" + "F(" * 1000 + ")" * 1000, "arguments exceeds the limit of 400"),
    ("#if " + "(" * 100_000 + "\n#endif", "limit of 500 in #if"),
    ("#if " + "1 ? 1 :" * 10_000 + "\n#endif", "limit of 500 in #if"),
    ("#define A0\n" + DOUBLING + "A60", TOO_MUCH),
    ("#define F(x) x x\n" + "F(" * 60 + "a" + ")" * 60, "exceeds the limit"),
    ("#define G(x) x ## x\n#define F(x) G(x)\n" + "F(" * 60 + "a" + ")" * 60, TOO_MUCH),
    ("#define G(x) #x\n#define F(x) G(x)\n" + "F(" * 60 + "a" + ")" * 60, TOO_MUCH),
    ("#define F(x) x\nF((1)", "never closed"),
    ("#if 1\n#if 0\n#endif", "no #endif"),
    ("/* a *", "unterminated comment"),
    ("_Pragma(", "takes a string literal"),
]

tool, path = sys.argv[1:]
for source, message in CASES:
    Path(path).write_text(source)
    result = subprocess.run([tool, path], capture_output=True, text=True, timeout=100, check=False)
    assert result.returncode == 1, (source[:40], result.returncode)
    assert message in result.stderr, (source[:40], result.stderr)
