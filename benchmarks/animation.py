"""Makes the README's animation and the manual's screenshot, from the replay of a real run."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import typer
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright
from rich.progress import track

from executive.viewer.recording import read
from executive.viewer.timeline import Timeline

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SEARCHTRACK = Path(sys.executable).with_name("searchtrack")
RUN = ("radio", "--set", "strategy=paper")
WIDTH, HEIGHT = 1360, 800  # of the page, in pixels
SHRUNK = (1020, 600)
STRIDE = 2  # ticks from one of the animation's frames to the next
PAUSE, LAST_FRAME = 1.2, 2.0  # s at each decision, and at the end
# The frames are taken while paused, so the controls would say what is not so of the animation.
NO_CONTROLS = """
div:has(> .banner) ~ div:not(:has(.tree)), .banner.idle div { position: absolute; opacity: 0 }
"""
LARGEST = 2_000_000  # bytes


def main(seed: int = 0, out: Path = IMAGES) -> None:
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "run.mcap")
        run = [SEARCHTRACK, "run", *RUN, "--seed", str(seed), "--record", recording]
        subprocess.run(run, check=True)
        timeline = read(recording)
        last = len(timeline.ticks) - 1
        ticks = sorted({*range(1, last, STRIDE), *timeline.decisions, last})
        still, frames = _photograph(recording, timeline, ticks)
    still.save(out / "viewer.png", optimize=True)
    seconds = [
        timeline.ticks[after].time
        - timeline.ticks[tick].time
        + PAUSE * (tick in timeline.decisions)
        for tick, after in pairwise(ticks)
    ]
    _animate(frames, [round(1000 * s) for s in (*seconds, LAST_FRAME)], out / "run.gif")


def _photograph(
    recording: Path, timeline: Timeline, ticks: list[int]
) -> tuple[Image.Image, list[Image.Image]]:
    replay = [SEARCHTRACK, "replay", recording, "--port", "0"]
    with subprocess.Popen(replay, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            address = re.findall(r"http://\S+", process.stderr.readline())[0]
            with sync_playwright() as driver:
                browser = driver.chromium.launch(
                    executable_path=shutil.which("chromium"),
                    args=["--enable-unsafe-swiftshader", "--disable-quic"],
                )
                page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
                page.goto(f"{address}/?fixedDpr=1")
                # Its warning that there is no GPU would cover the scene.
                page.add_style_tag(content=".mantine-Notifications-root { display: none }")
                page.wait_for_selector(".banner")
                page.wait_for_timeout(5000)  # for the lighting to load
                still = _at(page, timeline, timeline.decisions[-1] - 1)  # during the last look
                page.add_style_tag(content=NO_CONTROLS)
                return still, [_at(page, timeline, tick) for tick in track(ticks, "Photographing")]
        finally:
            process.terminate()


def _at(page: Page, timeline: Timeline, tick: int) -> Image.Image:
    field = page.locator("input:visible").first
    field.fill(f"{timeline.ticks[tick].time:.2f}")
    field.blur()
    expect(page.locator(".banner small")).to_have_text(re.compile(f"tick {tick}$"), timeout=60_000)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def _animate(frames: list[Image.Image], milliseconds: list[int], path: Path) -> None:
    """One palette and no dithering, so that what does not move costs nothing."""
    frames = [frame.resize(SHRUNK, Image.Resampling.LANCZOS) for frame in frames]
    samples = frames[:: max(1, len(frames) // 12)]
    sheet = Image.new("RGB", (SHRUNK[0], SHRUNK[1] * len(samples)))
    for row, frame in enumerate(samples):
        sheet.paste(frame, (0, row * SHRUNK[1]))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)
    if gif.tell() >= LARGEST:
        sys.exit(f"the animation would be {gif.tell():,} bytes; choose a shorter run")
    path.write_bytes(gif.getvalue())


if __name__ == "__main__":
    typer.run(main)
