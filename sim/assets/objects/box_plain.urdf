<!-- A box that holds anywhere. -->
<robot name="box_plain">
  <link name="middle">
    <inertial><mass value="0.07"/></inertial>
    <visual><geometry><box size="0.045 0.05 0.045"/></geometry><material name="middle"><color rgba="0.95 0.45 0.05 1"/></material></visual>
    <collision><geometry><box size="0.045 0.05 0.045"/></geometry></collision>
  </link>
  <link name="front">
    <inertial><mass value="0.07"/></inertial>
    <visual><geometry><box size="0.045 0.05 0.045"/></geometry><material name="front"><color rgba="0.95 0.45 0.05 1"/></material></visual>
    <collision><geometry><box size="0.045 0.05 0.045"/></geometry></collision>
  </link>
  <joint name="front" type="fixed"><parent link="middle"/><child link="front"/><origin xyz="0.045 0 0"/></joint>
  <link name="back">
    <inertial><mass value="0.07"/></inertial>
    <visual><geometry><box size="0.045 0.05 0.045"/></geometry><material name="back"><color rgba="0.95 0.45 0.05 1"/></material></visual>
    <collision><geometry><box size="0.045 0.05 0.045"/></geometry></collision>
  </link>
  <joint name="back" type="fixed"><parent link="middle"/><child link="back"/><origin xyz="-0.045 0 0"/></joint>
  <link name="green_mark">
    <inertial><mass value="0.001"/></inertial>
    <visual><geometry><box size="0.024 0.02 0.002"/></geometry><material name="green_mark"><color rgba="0.1 0.7 0.2 1"/></material></visual>
    <collision><geometry><box size="0.024 0.02 0.002"/></geometry></collision>
  </link>
  <joint name="green_mark" type="fixed"><parent link="middle"/><child link="green_mark"/><origin xyz="0.045 0 0.0225"/></joint>
  <link name="black_mark">
    <inertial><mass value="0.001"/></inertial>
    <visual><geometry><box size="0.024 0.02 0.002"/></geometry><material name="black_mark"><color rgba="0.04 0.04 0.04 1"/></material></visual>
    <collision><geometry><box size="0.024 0.02 0.002"/></geometry></collision>
  </link>
  <joint name="black_mark" type="fixed"><parent link="middle"/><child link="black_mark"/><origin xyz="-0.045 0 0.0225"/></joint>
</robot>
