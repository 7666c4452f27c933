"""The PyBullet world: scenes, the robot, objects, events and the referee."""
