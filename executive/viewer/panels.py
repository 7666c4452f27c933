"""The page's panels as HTML. Every piece of text from a run goes through `escape`."""

import math
from base64 import b64encode
from collections.abc import Collection, Iterable
from html import escape

from executive.viewer import events
from executive.viewer.timeline import Timeline, depths
from executive.viewer.transport import Transport

MOST_ROUNDS, MOST_NOTES, MOST_ENTRIES = 24, 8, 200
NEGLIGIBLE = 0.005  # nats or probability, below which a bar is left out
STALE = 0.3  # s after which a frame's age is shown
TONES = {"X": "idle", "-": "failed", "0": "running", "1": "done"}


def banner(transport: Transport) -> str:
    timeline, ending = transport.timeline, transport.timeline.latest(events.Ending)
    tone, lines = ("running", ["Playing"]) if transport.playing else ("idle", ["Paused"])
    if transport.stopped_by is not None:
        tone, lines = "failed", [f"Breakpoint: {timeline.nodes[transport.stopped_by].name}"]
    elif transport.tick == transport.last and ending:
        good = ending.status == "SUCCESS" and ending.goal_met is not False
        tone, lines = "done" if good else "failed", ending.lines
    elif transport.tick == transport.last and not transport.live:
        tone, lines = "failed", ["The recording was cut short here"]
    clock = f"<small>{transport.time:.2f} s · tick {transport.tick}</small>"
    return f'<div class="st banner {tone}">{clock}{_each("div", lines)}</div>'


def tree(
    transport: Transport, folded: Collection[int], doomed: Collection[int] | None
) -> list[str]:
    """A row for each node that shows. `doomed` is None where nothing can be made to fail."""
    timeline, rows = transport.timeline, []
    parents = {node.parent for node in timeline.nodes}
    for index, depth in depths(timeline.nodes, folded).items():
        node, (state, message) = timeline.nodes[index], timeline.state(index, transport.time)
        stop = _action(
            "break", index, "", index in transport.breakpoints, "Pause when its state changes"
        )
        fold = '<i class="fold"></i>'
        if index in parents:
            fold = _action("fold", index, "▸" if index in folded else "▾", False, "Fold or unfold")
        fail = ""
        if doomed is not None:
            fail = _action("fail", index, "fail", index in doomed, "Make it fail when next ticked")
        name, said = escape(node.name), escape(message) if state != "X" else ""
        rows.append(
            f'<div class="node {TONES[state]}{" schema" * node.schema}" data-node="{index}">{stop}'
            f'<i style="width:{min(depth, 20) * 0.9:.1f}em"></i>{fold}<b class="state">{state}</b>'
            f'<span class="name" title="{escape(node.kind)}: {name}">{name}</span>'
            f'<span class="message" title="{said}">{said}</span>{fail}</div>'
        )
    return rows


def camera(timeline: Timeline, time: float) -> str:
    picture = timeline.latest(events.Picture, time)
    if not picture:
        return _quiet("The robot has taken no frame yet.")
    marks = ""
    for target in picture.targets:
        points = " ".join(f"{u + 0.5},{v + 0.5}" for u, v in target.outline)
        marks += (
            f'<polygon class="{"feature" if target.tracked else "noticed"}" points="{points}"/>'
        )
    words = [f"{math.degrees(picture.field):.0f}° view"]
    words += [f"{'tracking' if t.tracked else 'noticed'} {t.cue}" for t in picture.targets]
    if time - picture.time > STALE:
        words.append(f"taken at {picture.time:.1f} s")
    jpeg = b64encode(picture.jpeg).decode()
    return (
        f'<div class="st camera"><img src="data:image/jpeg;base64,{jpeg}">'
        f'<svg viewBox="0 0 {picture.width} {picture.height}">{marks}</svg>'
        f"<small>{escape(' · '.join(words))}</small></div>"
    )


def planner(timeline: Timeline, time: float) -> str:
    rounds = timeline.until(events.Round, time, MOST_ROUNDS)
    if not rounds:
        return _quiet("No planner has decided anything yet.")
    last = rounds[-1]
    return (
        f'<div class="st planner"><p><b>{escape(last.choice)}</b>: {escape(last.why)}</p>'
        + _bars("Information about the goal (nats)", last.information, last.choice, "{:.2f}")
        + _bars("Which object", last.identity, None, "{:.0%}")
        + f"<h4>Entropy by round (nats) · predicted success {last.predicted_success:.0%}</h4>"
        + f"{_entropies([r.entropy for r in rounds])}</div>"
    )


def account(timeline: Timeline, time: float) -> str:
    rows = [
        f'<div class="note {TONES.get(note.mark, "meddled")}"><small>{note.time:.1f} s</small>'
        f'<b class="state">{escape(note.mark)}</b>'
        f"<span>{escape(note.node)} <small>{escape(note.message)}</small></span></div>"
        for note in timeline.until(events.Note, time, MOST_NOTES)
    ]
    return f'<div class="st">{"".join(rows)}</div>' if rows else _quiet("Nothing has ended yet.")


def blackboard(timeline: Timeline, time: float) -> str:
    entries = sorted(timeline.board(time).items())
    if len(entries) > MOST_ENTRIES:
        entries[MOST_ENTRIES:] = [("…", f"{len(entries) - MOST_ENTRIES} more")]
    rows = "".join(f"<tr>{_each('td', entry)}</tr>" for entry in entries)
    return f'<table class="st board">{rows}</table>' if rows else _quiet("The blackboard is empty.")


def provenance(opening: events.Opening) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in opening.versions.items())
    return (
        f'<div class="st"><code>{escape(opening.command)}</code>{_each("small", [versions])}</div>'
    )


def _bars(title: str, values: dict[str, float], chosen: str | None, form: str) -> str:
    telling = (item for item in values.items() if item[1] >= NEGLIGIBLE or item[0] == chosen)
    ranked = sorted(telling, key=lambda item: -item[1])
    full, rest = max([1.0, *values.values()]), len(values) - len(ranked)
    rows = "".join(
        f'<span>{escape(name)}</span><div><i class="{"chosen" * (name == chosen)}" '
        f'style="width:{max(0.0, value / full):.1%}"></i></div><small>{form.format(value)}</small>'
        for name, value in ranked
    )
    if rest:
        rows += f"<small>{rest} {'more' if ranked else 'in all'}, with next to none</small>"
    return f'<h4>{title}</h4><div class="bars">{rows}</div>' if values else ""


def _entropies(values: list[float]) -> str:
    low, high = min(values), max(values)
    marks, points = "", []
    for index, value in enumerate(values):
        x = 20 + 260 * index / max(len(values) - 1, 4)
        y = 52 - 34 * (value - low) / (high - low or 1)
        points.append(f"{x:.1f},{y:.1f}")
        marks += f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"/>'
        if len(values) < 10 or index in (0, len(values) - 1):
            marks += f'<text x="{x:.1f}" y="{y - 7:.1f}">{value:.1f}</text>'
    return f'<svg viewBox="0 0 300 60"><polyline points="{" ".join(points)}"/>{marks}</svg>'


def _action(verb: str, node: int, label: str, on: bool, hint: str) -> str:
    return f'<i class="{verb}{" on" * on}" data-act="{verb} {node}" title="{hint}">{label}</i>'


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _quiet(words: str) -> str:
    return f'<div class="st"><small>{words}</small></div>'
