<!-- A bar that holds anywhere. -->
<robot name="bar_plain">
  <link name="middle">
    <inertial><mass value="0.08"/></inertial>
    <visual><geometry><box size="0.055 0.036 0.03"/></geometry><material name="middle"><color rgba="0.5 0.52 0.56 1"/></material></visual>
    <collision><geometry><box size="0.055 0.036 0.03"/></geometry></collision>
  </link>
  <link name="front">
    <inertial><mass value="0.08"/></inertial>
    <visual><geometry><box size="0.055 0.036 0.03"/></geometry><material name="front"><color rgba="0.5 0.52 0.56 1"/></material></visual>
    <collision><geometry><box size="0.055 0.036 0.03"/></geometry></collision>
  </link>
  <joint name="front" type="fixed"><parent link="middle"/><child link="front"/><origin xyz="0.055 0 0"/></joint>
  <link name="back">
    <inertial><mass value="0.08"/></inertial>
    <visual><geometry><box size="0.055 0.036 0.03"/></geometry><material name="back"><color rgba="0.5 0.52 0.56 1"/></material></visual>
    <collision><geometry><box size="0.055 0.036 0.03"/></geometry></collision>
  </link>
  <joint name="back" type="fixed"><parent link="middle"/><child link="back"/><origin xyz="-0.055 0 0"/></joint>
  <link name="red_mark">
    <inertial><mass value="0.001"/></inertial>
    <visual><geometry><box size="0.024 0.02 0.002"/></geometry><material name="red_mark"><color rgba="0.85 0.1 0.1 1"/></material></visual>
    <collision><geometry><box size="0.024 0.02 0.002"/></geometry></collision>
  </link>
  <joint name="red_mark" type="fixed"><parent link="middle"/><child link="red_mark"/><origin xyz="0.055 0 0.015"/></joint>
</robot>
