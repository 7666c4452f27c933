<!-- A box whose weight is in the end with the purple mark. -->
<robot name="box_loaded">
  <link name="middle">
    <inertial><mass value="0.03"/></inertial>
    <contact><lateral_friction value="0.3"/></contact>
    <visual><geometry><box size="0.045 0.05 0.045"/></geometry><material name="middle"><color rgba="0.95 0.45 0.05 1"/></material></visual>
    <collision><geometry><box size="0.045 0.05 0.045"/></geometry></collision>
  </link>
  <link name="front">
    <inertial><mass value="0.03"/></inertial>
    <contact><lateral_friction value="0.3"/></contact>
    <visual><geometry><box size="0.045 0.05 0.045"/></geometry><material name="front"><color rgba="0.95 0.45 0.05 1"/></material></visual>
    <collision><geometry><box size="0.045 0.05 0.045"/></geometry></collision>
  </link>
  <joint name="front" type="fixed"><parent link="middle"/><child link="front"/><origin xyz="0.045 0 0"/></joint>
  <link name="back">
    <inertial><mass value="0.9"/></inertial>
    <contact><lateral_friction value="0.5"/></contact>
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
  <link name="purple_mark">
    <inertial><mass value="0.001"/></inertial>
    <visual><geometry><box size="0.024 0.02 0.002"/></geometry><material name="purple_mark"><color rgba="0.6 0.15 0.7 1"/></material></visual>
    <collision><geometry><box size="0.024 0.02 0.002"/></geometry></collision>
  </link>
  <joint name="purple_mark" type="fixed"><parent link="middle"/><child link="purple_mark"/><origin xyz="-0.045 0 0.0225"/></joint>
</robot>
