<!-- A box that is slippery but for the end with the black mark. -->
<robot name="box_oiled">
  <link name="middle">
    <inertial><mass value="0.1"/></inertial>
    <contact><lateral_friction value="0.01"/></contact>
    <visual><geometry><box size="0.045 0.05 0.045"/></geometry><material name="middle"><color rgba="0.95 0.45 0.05 1"/></material></visual>
    <collision><geometry><box size="0.045 0.05 0.045"/></geometry></collision>
  </link>
  <link name="front">
    <inertial><mass value="0.1"/></inertial>
    <contact><lateral_friction value="0.01"/></contact>
    <visual><geometry><box size="0.045 0.05 0.045"/></geometry><material name="front"><color rgba="0.95 0.45 0.05 1"/></material></visual>
    <collision><geometry><box size="0.045 0.05 0.045"/></geometry></collision>
  </link>
  <joint name="front" type="fixed"><parent link="middle"/><child link="front"/><origin xyz="0.045 0 0"/></joint>
  <link name="back">
    <inertial><mass value="0.1"/></inertial>
    <contact><lateral_friction value="0.8"/></contact>
    <visual><geometry><box size="0.045 0.05 0.045"/></geometry><material name="back"><color rgba="0.95 0.45 0.05 1"/></material></visual>
    <collision><geometry><box size="0.045 0.05 0.045"/></geometry></collision>
  </link>
  <joint name="back" type="fixed"><parent link="middle"/><child link="back"/><origin xyz="-0.045 0 0"/></joint>
  <link name="blue_mark">
    <inertial><mass value="0.001"/></inertial>
    <visual><geometry><box size="0.024 0.02 0.002"/></geometry><material name="blue_mark"><color rgba="0.15 0.3 0.85 1"/></material></visual>
    <collision><geometry><box size="0.024 0.02 0.002"/></geometry></collision>
  </link>
  <joint name="blue_mark" type="fixed"><parent link="middle"/><child link="blue_mark"/><origin xyz="0.045 0 0.0225"/></joint>
  <link name="black_mark">
    <inertial><mass value="0.001"/></inertial>
    <visual><geometry><box size="0.024 0.02 0.002"/></geometry><material name="black_mark"><color rgba="0.04 0.04 0.04 1"/></material></visual>
    <collision><geometry><box size="0.024 0.02 0.002"/></geometry></collision>
  </link>
  <joint name="black_mark" type="fixed"><parent link="middle"/><child link="black_mark"/><origin xyz="-0.045 0 0.0225"/></joint>
</robot>
