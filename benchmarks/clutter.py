"""What ten objects on the table cost `grab`, beside one."""

import tempfile
from pathlib import Path

from executive import evaluate


def measure(episodes: int = 30) -> dict:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "blocks.toml")
        for count in (1, 10):
            scene.write_text("".join(f'[objects.b{n}]\nsource = "block"\n' for n in range(count)))
            summary = evaluate("grab", scene, episodes, jobs=1).summary
            figures[f"{count} on the table"] = {
                "the tree succeeded": f"{summary['goal_met']}/{episodes}",
                "CPU an episode": summary["mean_cpu_seconds"],
                "CPU per simulated second": summary["mean_cpu_seconds"]
                / summary["mean_sim_seconds"],
            }
    one, ten = (figure["CPU per simulated second"] for figure in figures.values())
    return figures | {"ten over one": ten / one}
