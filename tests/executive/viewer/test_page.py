"""The page, in a real browser."""

import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import executive
from executive.viewer import events, stage
from executive.viewer.recording import read

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on the PATH")
expect = playwright.expect
expect.set_options(timeout=30_000)

# Without a GPU, filling in the scene's triangles would take most of the suite's time.
NO_DRAWING = """
for (const name of ["Arrays", "Elements", "ArraysInstanced", "ElementsInstanced"])
  WebGL2RenderingContext.prototype[`draw${name}`] = () => {};
"""
SCRIPT = "<script>alert(1)</script>"
TREE = Path(__file__).with_name("plain_grab.py")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        flags = ["--enable-unsafe-swiftshader", "--disable-quic"]
        yield driver.chromium.launch(executable_path=CHROMIUM, args=flags)


@contextmanager
def opened(browser, *arguments):
    """A command's process, and its page, which must ask nothing of any other address."""
    command = [Path(sys.executable).with_name("searchtrack"), *arguments, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process, browser.new_page() as page:
        try:
            address, trouble = re.search(r"http://127.0.0.1:\d+", process.stderr.readline())[0], []
            own = (address, "data:", "blob:")
            page.on("request", lambda r: r.url.startswith(own) or trouble.append(r.url))
            page.on("dialog", trouble.append)
            page.on("pageerror", trouble.append)
            page.add_init_script(NO_DRAWING)
            page.goto(f"{address}/?fixedDpr=0.1")
            expect(page.locator(".banner")).to_be_visible()
            yield process, page
            assert trouble == []
        finally:
            process.kill()


def row(page, name):
    return page.locator(".node", has=page.get_by_text(name, exact=True))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def moment(page):
    """The time on show, and each node's name, state and message."""
    time = re.search(r"([\d.]+) s · tick (\d+)", page.locator(".banner").inner_text())
    return float(time[1]), int(time[2]), page.locator(".node").all_text_contents()


def test_a_run_is_stopped_stepped_resumed_and_replayed(browser, tmp_path):
    tree, recording, scene = tmp_path / "t.py", tmp_path / "run.mcap", TREE.with_suffix(".toml")
    tree.write_text(TREE.read_text().replace('"look"', repr(SCRIPT)))
    arguments = ("run", tree, "--scene", scene, "--paused", "--json", "--record", recording)
    with opened(browser, *arguments) as (process, page):
        banner = page.locator(".banner")
        expect(row(page, SCRIPT).locator(".state")).to_have_text("X")
        row(page, "Search grasp").locator(".break").click()
        expect(page.locator(".break.on")).to_have_count(1)
        press(page, "Play")
        expect(banner).to_contain_text("Breakpoint: Search grasp")
        expect(row(page, "Search grasp").locator(".state")).to_have_text("0")
        expect(row(page, SCRIPT).locator(".state")).to_have_text("1")
        expect(page.locator(".camera .feature")).to_be_visible()
        moments = [moment(page)]
        assert len(read(recording).ticks) == moments[0][1] + 1  # the run itself has stopped

        press(page, "Step")
        expect(banner).to_contain_text(f"tick {moments[0][1] + 1}Paused")
        moments.append(moment(page))
        assert moments[0][2] != moments[1][2]

        row(page, "Search grasp").locator(".break").click()
        expect(page.locator(".break.on")).to_have_count(0)
        press(page, "Play")
        expect(banner).to_contain_text("SUCCESS after")
        moments.append(moment(page))
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=30)[0])
        assert process.returncode == 0
    unwatched = json.loads(json.dumps(asdict(executive.run(tree, scene))))
    assert all(result[key] == unwatched[key] for key in unwatched.keys() - {"cpu_seconds"})

    tree.unlink()
    with opened(browser, "replay", recording) as (process, page):
        for time, tick, nodes in reversed(moments):
            field = page.locator("input:visible").first
            field.fill(str(time))
            field.press("Enter")
            expect(page.locator(".banner small")).to_have_text(re.compile(f"tick {tick}$"))
            assert moment(page)[2] == [node.removesuffix("fail") for node in nodes]
        page.get_by_role("slider").press("Home")
        expect(page.locator(".banner")).to_contain_text("tick 0")
        press(page, "Failure")
        expect(row(page, "Track shape").locator(".state")).to_have_text("-")
        row(page, SCRIPT).locator(".fold").click()
        expect(row(page, "Track shape")).to_have_count(0)


def test_a_run_is_meddled_with_and_outlives_its_browser(browser, tmp_path):
    scene, recording = tmp_path / "scene.toml", tmp_path / "run.mcap"
    scene.write_text('[objects.block]\nsource = "block"\nscale = 1.5\npose = { x = 0.6, y = -0.3 }')
    arguments = ("run", TREE, "--scene", scene, "--paused", "--json", "--record", recording)
    with opened(browser, *arguments) as (process, page):
        row(page, "Search grasp").hover()
        row(page, "Search grasp").locator(".fail").click()
        expect(page.locator(".fail.on")).to_have_count(1)
        page.mouse.move(*on_screen(page, (0.6, -0.3, 0.03)))
        page.mouse.down()
        page.mouse.move(*on_screen(page, (0.5, 0.2, 0.0)), steps=4)
        page.mouse.up()
        expect(page.locator(".note")).to_contain_text("block dragged")
        page.close()  # while paused
        result = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, result["node"]) == (1, "Search grasp")
    timeline = read(recording)
    assert timeline.ticks[0].objects["block"][:2] == pytest.approx((0.5, 0.2), abs=0.02)
    assert [note.node for note in timeline.until(events.Note, 99, 99) if note.mark == "!"] == [
        *("block", "Search grasp")
    ]


def on_screen(page, point):
    """Where the page's first view draws a point."""
    box, eye = page.locator("canvas").first.bounding_box(), np.array(stage.EYE)
    forward = stage.CENTRE - eye
    right = np.cross(forward, (0, 0, 1))
    axes = np.array([right, np.cross(forward, right), forward])
    x, y, z = axes / np.linalg.norm(axes, axis=1, keepdims=True) @ (point - eye)
    focal = box["height"] / 2 / np.tan(stage.FIELD / 2)
    return box["x"] + box["width"] / 2 + focal * x / z, box["y"] + box["height"] / 2 + focal * y / z
