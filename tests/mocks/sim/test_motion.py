"""Bodies against the formulas of Box2D, and PAGI guy's effectors."""

import math

import pytest

G, STEP = 9.81, 0.02
FLOOR_TOP = -4.01


@pytest.mark.parametrize("style", [2, 3, 4, 5])
def test_free_fall_is_semi_implicit_euler(world, style):
    world.create("a", 10, 20, style, wait=7 * STEP)
    assert world.send("getInfoAboutItem,a") == ["getInfoAboutItem,a,10,19.89013,0,-1.3734"]


@pytest.mark.parametrize(
    ("frames", "steps"),
    [([1 / 70] * 7, 5), ([1 / 70], 0), ([60], 16), ([0, -1, math.nan, 0.02], 1)],
)
def test_frames_are_cut_into_steps(world, frames, steps):
    world.create("clock", 10, 20, style=2)
    for seconds in frames:
        world.game.frame(seconds)
    assert world.info("clock")[3] == pytest.approx(-G * STEP * steps)


def test_forces_add_up_and_act_for_one_step(world):
    world.create("a", 10, 60, mass=4)
    world.send("addForceToItem,a,50,0,0", "addForceToItem,a,150,0,0", wait=3 * STEP)
    x, _, vx, _ = world.info("a")
    assert (x, vx) == pytest.approx((10 + 3 * STEP, 200 * STEP / 4))


@pytest.mark.parametrize(("style", "turns"), [(5, True), (3, False)])
def test_torque_turns_a_free_item_about_its_centre(world, style, turns):
    world.create("a", 10, 60, style)
    world.send("addForceToItem,a,0,0,50", wait=STEP)
    angle = turns * 50 * STEP / (1 / 6) * STEP  # a unit square of mass 1 has a moment of 1/6
    assert world.info("a")[0] == pytest.approx(
        10.5 - (math.cos(angle) - math.sin(angle)) / 2, abs=1e-3
    )


@pytest.mark.parametrize(("material", "friction"), [(0, 0.1), (1, 1), (2, 10)])
def test_friction_is_the_geometric_mean(world, material, friction):
    world.create("a", 4, FLOOR_TOP, style=3, material=material, wait=1)
    world.send("addForceToItem,a,200,0,0", wait=0.1)
    assert world.info("a")[2] == pytest.approx(4 - math.sqrt(friction * 0.4) * G * 0.1, abs=0.02)


@pytest.mark.parametrize(("material", "bounce"), [(1, 0), (4, 0.75)])
def test_an_item_bounces_and_comes_to_rest(world, material, bounce):
    world.create("a", 5, FLOOR_TOP + 5, material=material, wait=1.1)
    heights = [world.wait(STEP) or world.info("a")[1] - FLOOR_TOP for _ in range(60)]
    assert max(heights) == pytest.approx(5 * bounce**2, abs=0.2)  # coarse steps lose a little
    world.wait(8)
    assert world.info("a") == [
        pytest.approx(5, abs=0.01),
        pytest.approx(FLOOR_TOP, abs=0.005),
        0,
        0,
    ]


def test_a_sleeper_falls_when_its_support_goes(world):
    world.create("shelf", 5, 0, style=1)
    world.create("a", 5, 1, wait=2)
    world.send("destroyItem,shelf", wait=2)
    assert world.info("a")[1] == pytest.approx(FLOOR_TOP, abs=0.01)


def test_items_in_one_place_push_each_other_out(world):
    world.create("a", 5, 0, style=3)
    world.create("b", 5, 0, style=3, wait=2)
    assert math.dist(world.info("a")[:2], world.info("b")[:2]) > 0.99


def test_he_starts_at_rest_and_stays_so(world):
    world.wait(2)
    assert world.sense("BP") == pytest.approx([-2.7, FLOOR_TOP + 1.14], abs=0.01)
    assert world.sense("S") == [0, 0]


def test_he_jumps_only_from_the_ground(world):
    assert world.send("addForce,J,0", wait=STEP) == ["J,1"]
    assert world.sense("S")[1] == pytest.approx(30000 * STEP / 50 - G * STEP)
    assert world.send("addForce,J,0", wait=5) == ["J,0"]
    assert world.send("addForce,J,0") == ["J,1"]


def test_forces_are_in_the_bodys_frame(world):
    world.send("addForce,BR,15", "addForce,BMV,5000", wait=STEP)
    angle, gain = math.radians(15), 5000 * STEP / 50
    assert world.sense("S") == pytest.approx(
        [-gain * math.sin(angle), gain * math.cos(angle) - G * STEP]
    )
    assert world.sense("A") == pytest.approx([angle])


def test_a_hand_pushes_back_on_the_body(world):
    world.send("addForce,J,0", "addForce,LHH,100", wait=STEP)
    assert world.sense("S")[0] == pytest.approx(-100 * STEP / 50)


def test_a_hand_is_weightless_and_slowed_by_drag(world):
    x, y = world.sense("LP")
    world.send("addForce,LHH,25", wait=4)
    assert world.sense("LP") == pytest.approx([x + 25 * STEP, y], abs=0.02)


def test_the_rope_holds_the_hand(world):
    world.send("addForce,RHvec,1500,1500")
    for _ in range(40):
        world.wait(STEP)
        x, y = world.sense("RP")
        assert math.dist((x, y - 0.5), (1.9, 0.2)) < 3.7 + 0.15


def test_a_grip_holds_an_item_until_it_is_released(world):
    world.create("a", -5.35, 0.2, style=3, mass=0.01)
    world.send("addForce,LHG,0", wait=1)
    assert world.info("a")[1] == pytest.approx(0.2, abs=0.1)
    world.send("addForce,LHR,0", wait=2)
    assert world.info("a")[1] == pytest.approx(FLOOR_TOP, abs=0.01)


def test_a_held_item_can_be_destroyed(world):
    world.create("a", -5.35, 0.2)
    world.send("addForce,LHG,0", "destroyItem,a", wait=0.1)
    assert world.send("addForce,LHR,0") == ["LHR,1"]


def test_an_unknown_effector_is_silent_but_remarked_on_once(world, caplog):
    assert world.send("addForce,lhh,1", "addForce,lhh,2") == []
    assert caplog.text.count("no effector 'lhh'") == 1
