"""Rearguard beside its peers, as ratios measured in one run. It stops if any answers disagree.

uv run --group peers benchmarks/peers.py
"""

import hex_field
import open_table
import start_up


def shown(job, figure):
    return f"{figure:.4%}" if job.endswith("error") else f"{figure * 1000:,.{3 if figure < 0.001 else 1}f} ms"


if __name__ == "__main__":
    print("| Job | Rearguard | Peer | Peer's figure | Ratio | Goal |\n|---|---|---|---|---|---|")
    for part in (hex_field, open_table, start_up):
        for job, ours, peer, theirs, goal in part.rows():
            ratio, verdict = theirs / ours, "" if theirs / ours >= goal else ", **missed**"
            cells = (
                job,
                shown(job, ours),
                peer,
                shown(job, theirs),
                f"{ratio:,.{2 if ratio < 10 else 0}f}×",
                f"{goal:g}×{verdict}",
            )
            print(f"| {' | '.join(cells)} |", flush=True)
