<!-- A red open box, 20 cm square and 6 cm deep. -->
<robot name="red_bin">
  <link name="floor">
    <inertial><mass value="0.2"/></inertial>
    <visual><geometry><box size="0.2 0.2 0.006"/></geometry><material name="floor"><color rgba="0.8 0.15 0.15 1"/></material></visual>
    <collision><geometry><box size="0.2 0.2 0.006"/></geometry></collision>
  </link>
  <link name="front">
    <inertial><mass value="0.05"/></inertial>
    <visual><geometry><box size="0.006 0.2 0.054"/></geometry><material name="front"><color rgba="0.8 0.15 0.15 1"/></material></visual>
    <collision><geometry><box size="0.006 0.2 0.054"/></geometry></collision>
  </link>
  <joint name="front" type="fixed"><parent link="floor"/><child link="front"/><origin xyz="0.097 0 0.03"/></joint>
  <link name="back">
    <inertial><mass value="0.05"/></inertial>
    <visual><geometry><box size="0.006 0.2 0.054"/></geometry><material name="back"><color rgba="0.8 0.15 0.15 1"/></material></visual>
    <collision><geometry><box size="0.006 0.2 0.054"/></geometry></collision>
  </link>
  <joint name="back" type="fixed"><parent link="floor"/><child link="back"/><origin xyz="-0.097 0 0.03"/></joint>
  <link name="left">
    <inertial><mass value="0.05"/></inertial>
    <visual><geometry><box size="0.188 0.006 0.054"/></geometry><material name="left"><color rgba="0.8 0.15 0.15 1"/></material></visual>
    <collision><geometry><box size="0.188 0.006 0.054"/></geometry></collision>
  </link>
  <joint name="left" type="fixed"><parent link="floor"/><child link="left"/><origin xyz="0 0.097 0.03"/></joint>
  <link name="right">
    <inertial><mass value="0.05"/></inertial>
    <visual><geometry><box size="0.188 0.006 0.054"/></geometry><material name="right"><color rgba="0.8 0.15 0.15 1"/></material></visual>
    <collision><geometry><box size="0.188 0.006 0.054"/></geometry></collision>
  </link>
  <joint name="right" type="fixed"><parent link="floor"/><child link="right"/><origin xyz="0 -0.097 0.03"/></joint>
</robot>
