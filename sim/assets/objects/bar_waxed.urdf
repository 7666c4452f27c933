<!-- A bar that is slippery but for the end without the yellow mark. -->
<robot name="bar_waxed">
  <link name="middle">
    <inertial><mass value="0.1"/></inertial>
    <contact><lateral_friction value="0.01"/></contact>
    <visual><geometry><box size="0.055 0.036 0.03"/></geometry><material name="middle"><color rgba="0.5 0.52 0.56 1"/></material></visual>
    <collision><geometry><box size="0.055 0.036 0.03"/></geometry></collision>
  </link>
  <link name="front">
    <inertial><mass value="0.1"/></inertial>
    <contact><lateral_friction value="0.01"/></contact>
    <visual><geometry><box size="0.055 0.036 0.03"/></geometry><material name="front"><color rgba="0.5 0.52 0.56 1"/></material></visual>
    <collision><geometry><box size="0.055 0.036 0.03"/></geometry></collision>
  </link>
  <joint name="front" type="fixed"><parent link="middle"/><child link="front"/><origin xyz="0.055 0 0"/></joint>
  <link name="back">
    <inertial><mass value="0.1"/></inertial>
    <contact><lateral_friction value="0.8"/></contact>
    <visual><geometry><box size="0.055 0.036 0.03"/></geometry><material name="back"><color rgba="0.5 0.52 0.56 1"/></material></visual>
    <collision><geometry><box size="0.055 0.036 0.03"/></geometry></collision>
  </link>
  <joint name="back" type="fixed"><parent link="middle"/><child link="back"/><origin xyz="-0.055 0 0"/></joint>
  <link name="yellow_mark">
    <inertial><mass value="0.001"/></inertial>
    <visual><geometry><box size="0.024 0.02 0.002"/></geometry><material name="yellow_mark"><color rgba="0.95 0.85 0.1 1"/></material></visual>
    <collision><geometry><box size="0.024 0.02 0.002"/></geometry></collision>
  </link>
  <joint name="yellow_mark" type="fixed"><parent link="middle"/><child link="yellow_mark"/><origin xyz="0.055 0 0.015"/></joint>
</robot>
