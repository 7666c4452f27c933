<!-- The paper's radio, lying on its back. -->
<robot name="radio">
  <link name="body">
    <inertial><mass value="0.2"/></inertial>
    <visual><geometry><box size="0.13 0.046 0.036"/></geometry><material name="body"><color rgba="0.5 0.52 0.56 1"/></material></visual>
    <collision><geometry><box size="0.13 0.046 0.036"/></geometry></collision>
  </link>
  <link name="bottom">
    <inertial><mass value="0.04"/></inertial>
    <visual><geometry><box size="0.13 0.016 0.036"/></geometry><material name="bottom"><color rgba="0.1 0.7 0.2 1"/></material></visual>
    <collision><geometry><box size="0.13 0.016 0.036"/></geometry></collision>
  </link>
  <joint name="bottom" type="fixed"><parent link="body"/><child link="bottom"/><origin xyz="0 -0.031 0"/></joint>
  <link name="knob">
    <inertial><mass value="0.01"/></inertial>
    <visual><geometry><cylinder radius="0.013" length="0.008"/></geometry><material name="knob"><color rgba="0.95 0.85 0.1 1"/></material></visual>
    <collision><geometry><cylinder radius="0.013" length="0.008"/></geometry></collision>
  </link>
  <joint name="knob" type="fixed"><parent link="body"/><child link="knob"/><origin xyz="0 0 0.022"/></joint>
  <link name="antenna">
    <inertial><mass value="0.005"/></inertial>
    <visual><origin rpy="0 1.5708 0"/><geometry><cylinder radius="0.004" length="0.07"/></geometry><material name="antenna"><color rgba="0.04 0.04 0.04 1"/></material></visual>
    <collision><origin rpy="0 1.5708 0"/><geometry><cylinder radius="0.004" length="0.07"/></geometry></collision>
  </link>
  <joint name="antenna" type="fixed"><parent link="body"/><child link="antenna"/><origin xyz="0.1 0.015 0.008"/></joint>
</robot>
