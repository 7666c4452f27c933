"""The 3-D scene: where things truly are, and where the robot believes that they are."""

from collections.abc import Callable
from typing import Any

import numpy as np
import viser

from executive.viewer import events
from executive.viewer.meshes import textured, triangles
from executive.viewer.timeline import Timeline

SEARCH, GOAL, CAMERA, HAND = (47, 111, 223), (214, 51, 160), (70, 76, 88), (240, 140, 0)
EYE, CENTRE = (0.66, -2.0, 1.22), (0.44, 0.0, 0.36)  # of the first view
FIELD = 0.85  # rad, from the top of the view to its bottom
GRASP_DASH = 0.03  # m: half the length of a goal sample's line
ABOVE = 0.003  # m by which what is drawn on the table clears it

Drop = Callable[[str, float, float], None]


class Stage:
    """`drop` hears where on the table an object was dragged to. Without it, none can be."""

    def __init__(self, server: viser.ViserServer, timeline: Timeline, drop: Drop | None) -> None:
        self._scene, self._timeline, self._drop = server.scene, timeline, drop
        server.initial_camera.position, server.initial_camera.look_at = EYE, CENTRE
        server.initial_camera.fov = FIELD
        self._scene.configure_environment_map("city", environment_intensity=0.45)
        layout = timeline.latest(events.Layout)
        assert layout
        self._links = [self._build(n, link, layout) for n, link in enumerate(layout.links)]
        self._head = self._scene.add_frame("/head", show_axes=False)
        self._scene.add_box("/head/case", CAMERA, (0.09, 0.04, 0.04), position=(0, 0, -0.02))
        self._view = self._scene.add_camera_frustum(
            "/head/view", 0.5, 4 / 3, scale=0.07, thickness=0.002, color=CAMERA
        )
        x, y, z = timeline.ticks[0].camera[:3]
        self._scene.add_cylinder("/mast", 0.008, z, CAMERA, position=(x, y, z / 2 - 0.02))
        self._ring = self._scene.add_cylinder(
            "/ring", 0.05, ABOVE, HAND, opacity=0.6, visible=False
        )
        self._drawn: dict[str, object] = {}

    def show(self, tick: int) -> None:
        poses = self._timeline.ticks[tick]
        for frame, pose in zip(
            [self._head, *self._links], [poses.camera, *poses.links], strict=True
        ):
            x, y, z, *vector, w = pose
            frame.position, frame.wxyz = np.array((x, y, z)), np.array((w, *vector))
        if picture := self._timeline.latest(events.Picture, poses.time):
            self._view.fov = picture.field * picture.height / max(picture.width, 1)
        self._draw("prior", self._timeline.latest(events.Prior, poses.time), self._prior)
        self._draw("posterior", self._timeline.standing_round(poses.time), self._posterior)

    def _draw(self, name: str, event: object, draw: Callable[[Any], None]) -> None:
        if event is not self._drawn.get(name):
            self._drawn[name] = event
            self._scene.remove_by_name(f"/{name}")
            if event:
                self._scene.add_frame(f"/{name}", show_axes=False)
                draw(event)

    def _prior(self, prior: events.Prior) -> None:
        """The likelier a sample, the stronger its colour."""
        if prior.samples:
            points = np.array(prior.samples)
            strength = np.nan_to_num(points[:, 2:] / (points[:, 2].max() or 1)).clip(0.3, 1)
            colours = (strength * SEARCH + (1 - strength) * 215).astype(np.uint8)
            points[:, 2] = ABOVE + 0.006
            self._scene.add_point_cloud(
                "/prior/samples", points, colours, point_size=0.008, point_shape="circle"
            )
        if prior.goal:
            at = (*prior.goal, ABOVE)
            self._scene.add_cylinder("/prior/goal", 0.04, ABOVE, SEARCH, opacity=0.5, position=at)

    def _posterior(self, decision: events.Round) -> None:
        """Each sample of the goal is a dash along its direction."""
        if decision.goal_samples:
            samples = np.nan_to_num(decision.goal_samples)
            turn = samples[:, 3]
            half = GRASP_DASH * np.column_stack([np.cos(turn), np.sin(turn), np.zeros_like(turn)])
            ends = np.stack([samples[:, :3] - half, samples[:, :3] + half], axis=1)
            self._scene.add_line_segments("/posterior/goals", ends, GOAL, thickness=0.002)

    def _build(self, number: int, link: events.Link, layout: events.Layout) -> viser.FrameHandle:
        frame = self._scene.add_frame(f"/link{number}", show_axes=False)
        parts = [(shape, mesh) for shape in link.shapes for mesh in triangles(shape, layout.meshes)]
        for index, (shape, mesh) in enumerate(parts):
            name = f"{frame.name}/{index}"
            handle: viser.GlbHandle | viser.MeshHandle
            if textured(mesh):
                handle = self._scene.add_mesh_trimesh(name, mesh)
            else:
                colour = (np.nan_to_num(shape.colour[:3]).clip(0, 1) * 255).astype(np.uint8)
                handle = self._scene.add_mesh_simple(
                    name, mesh.vertices, mesh.faces, color=colour, flat_shading=True
                )
            if self._drop and link.object is not None:
                handle.on_drag(self._dragger(link.object, self._drop))
        return frame

    def _dragger(self, name: str, drop: Drop) -> Callable[[Any], Any]:
        async def drag(event: viser.SceneNodeDragEvent[Any]) -> None:
            eye = event.client.camera.position
            ray = np.array(event.end_position) - eye
            if on_table := eye[2] * ray[2] < 0:
                x, y, _ = (eye - ray * eye[2] / ray[2]).tolist()
                self._ring.position = np.array((x, y, ABOVE))
                if event.phase == "end":
                    drop(name, x, y)
            self._ring.visible = bool(on_table) and event.phase != "end"

        return drag
