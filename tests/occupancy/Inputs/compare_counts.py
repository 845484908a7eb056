"""Compares heddle-inspect's JSON with the simulator's counts, for the kernels that ran."""

import json
import sys
from pathlib import Path
from typing import Any


def holds(finding: dict[str, Any], counts: dict[str, int]) -> bool:
    if finding["kind"] == "divergent_branch":
        return counts.get("divergent_branches", 0) > 0
    if finding["kind"] == "uncoalesced_access":
        return bool(counts["global_transactions"] == finding["sectors"] * counts["global_requests"])
    phases = counts["shared_wavefronts"] - counts["bank_conflicts"]
    return bool(counts["shared_wavefronts"] == finding["ways"] * phases)


def main() -> None:
    description, counted = (json.loads(Path(path).read_text()) for path in sys.argv[1:])
    checked = 0
    for kernel in description["kernels"]:
        if kernel["mangled_name"] not in counted:
            continue
        lines = counted[kernel["mangled_name"]]["lines"]
        findings = kernel["occupancy"][0]["findings"]
        by_place = {f"{it['file']}:{it['line']}": it for it in findings}
        for place, counts in lines.items():
            is_slow = counts.get("bank_conflicts") or counts.get("divergent_branches")
            assert place in by_place or not is_slow, f"{place} was not predicted"
        for place, finding in by_place.items():
            if finding["certain"]:
                assert holds(finding, lines[place]), (finding, lines[place])
                checked += 1
    print(checked, "predictions hold")


main()
