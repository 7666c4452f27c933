import shutil
from contextlib import closing
from functools import partial
from pathlib import Path

import trimesh
from PIL import Image

from executive.evaluation.crew import Crew
from executive.evaluation.luggage import Luggage
from executive.evaluation.trial import Trial, attempt, inspect
from executive.evaluation.variants import expand
from executive.evaluation.worker import Posting, decode, encode

ROOT = Path(__file__).parents[3]
SHAPE = '<geometry><mesh filename="package://toys/meshes/a box.obj"/></geometry>'
REFUSE = """
from pathlib import Path
from py_trees.common import Status
from py_trees.ports import BehaviourWithPorts

WHY = Path(__file__).with_name("why.txt").read_text()

class Refuse(BehaviourWithPorts):
    INPUT_PORTS = OUTPUT_PORTS = {}

    def update(self):
        import words

        self.feedback_message = f"{words.WORD}{WHY}, says {__file__}"
        return Status.FAILURE
"""


def call(posting, request):
    with closing(Crew(posting)) as crew:
        (reply,) = crew.attempt(request, patience=60)
    assert reply.error is None
    return decode(reply.value)


def test_an_episode_runs_the_same_where_the_users_files_do_not_exist(tmp_path, monkeypatch):
    home = tmp_path / "home"
    box = trimesh.creation.box((0.04, 0.05, 0.06)).export(file_type="obj")
    files = {
        "work/task.xml": """<root main_tree_to_execute="Task"><include path="../common/sub.xml"/>
            <BehaviorTree ID="Task"><SubTree ID="Sub"/></BehaviorTree></root>""",
        "common/sub.xml": """<root BTCPP_format="4"><BehaviorTree ID="Sub">
            <Fallback><Schema schema="mine"/><Refuse/></Fallback></BehaviorTree></root>""",
        "common/nodes.py": REFUSE,
        "common/words/__init__.py": "WORD = 'no, '",
        "common/why.txt": "thank you",
        "common/unused.py": "",
        "work/task.toml": f'robot = "arm.toml"\n[objects.a]\nsource = "{home}/link/urdf/box.urdf"',
        "work/arm.toml": (ROOT / "sim/assets/robots/panda.toml").read_text(),
        "work/secret.txt": "",
        "toys/urdf/box.urdf": f"""<robot name="box"><link name="box">
            <visual>{SHAPE}</visual><collision>{SHAPE}</collision></link></robot>""",
        "toys/meshes/a box.obj": f"mtllib box.mtl\nusemtl paint\n{box}",
        "toys/meshes/box.mtl": "newmtl paint\nmap_Kd paint.png\n",
        "learned/schemas/mine.json": (
            ROOT / "models/bundled/schemas/search_track.json"
        ).read_text(),
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    Image.new("RGB", (2, 2), "red").save(home / "toys/meshes/paint.png")
    (home / "link").symlink_to(home / "toys")
    monkeypatch.chdir(home / "work")
    shared = {"scene": None, "models": str(home / "learned"), "parameters": None, "main": None}
    shared |= {"time_limit": 20.0, "nodes": (home / "common/nodes.py",)}
    trial = Trial(*expand(["task.xml"], {}, shared), 0, 0)

    manifest = call(Posting(), encode(partial(inspect, trial, [])))
    at_home = call(Posting(), encode(partial(attempt, trial)))
    luggage = Luggage.pack(manifest.files)
    packed = {str(Path(path).relative_to(home)) for path in luggage.contents}
    assert packed ^ files.keys() == {"common/unused.py", "work/secret.txt", "toys/meshes/paint.png"}

    monkeypatch.chdir(tmp_path)
    shutil.rmtree(home)
    posting = luggage.unpack(str(tmp_path / "mirror"))
    assert call(posting, encode(partial(attempt, trial), luggage.stand_in)) == at_home
    assert at_home.reason == f"no, thank you, says {home}/common/nodes.py"
