import numpy as np
import pytest

CLEAN = "[camera]\ndepth_noise = 0\ncolour_noise = 0\n"
BLOCK = '[objects.block]\nsource = "red_block"\npose = { x = 0.5, y = 0 }\n'


def test_the_table_is_measured_at_its_height_with_the_noise_asked_for(world, scene, view):
    world.reset(scene(CLEAN))
    clean = view()
    assert abs(clean.heights).max() < 2e-4
    world.reset(scene("[camera]\ndepth_noise = 0.003\ncolour_noise = 0.05"))
    noisy = view()
    assert (noisy.depth - clean.depth).std() == pytest.approx(0.003, rel=0.05)
    assert (noisy.colour - clean.colour).std() == pytest.approx(0.05, rel=0.05)


def test_frames_are_dropped_at_the_rate_asked_for(world, scene, view):
    world.reset(scene("[camera]\ndropped_frames = 0.3"))
    assert np.mean([view() is None for _ in range(200)]) == pytest.approx(0.3, abs=0.08)


@pytest.mark.parametrize("light", [0.7, 1.3, 3])
def test_light_scales_the_colours_until_they_saturate(world, scene, view, light):
    world.reset(scene(CLEAN + BLOCK))
    normal = view().colour
    world.reset(scene(f"{CLEAN}light = {light}\n{BLOCK}"))
    assert abs(view().colour - np.minimum(light * normal, 1)).max() < 1e-5


@pytest.mark.parametrize("seed", range(3))
def test_a_calibration_error_moves_the_image_and_not_the_reported_pose(world, scene, view, seed):
    def block_and_pose(error):
        world.reset(scene(f"{CLEAN}calibration_error = {error}\n{BLOCK}"), seed)
        frame = view()
        red = frame.colour[..., 0] > 2 * frame.colour[..., 1]
        return np.argwhere(red).mean(axis=0) / frame.focal, frame.camera_to_world

    (true, nominal), (seen, reported) = block_and_pose(0), block_and_pose(2)
    assert np.degrees(np.linalg.norm(seen - true)) == pytest.approx(2, abs=0.15)
    assert (reported == nominal).all()


@pytest.mark.parametrize("scale", [0.5, 1.5])
def test_hiding_what_is_out_of_view_changes_no_pixel(world, scene, view, ycb, scale):
    sources = [f"{ycb}/hammer.urdf", f"{ycb}/lemon.urdf", f"{ycb}/rubiks_cube.urdf"]
    objects = (
        f'[objects.{n}]\nsource = "{source}"\nscale = {scale}\nrest = "any"\n'
        for n, source in enumerate(sources)
    )
    camera = world.reset(scene(CLEAN + "".join(objects))).robot.camera
    details, rng = camera.details, np.random.default_rng(0)
    assert len(details) == 3
    for thing in [*world.things.values()] * 8:
        point = thing.centre + rng.uniform(-0.1, 0.1, 3) * scale
        camera.details = details
        culled = view(point, 0.15)
        camera.details = []
        assert (view(point, 0.15).colour == culled.colour).all()
