<!-- A mallet with a heavy head. -->
<robot name="mallet_loaded">
  <link name="neck">
    <inertial><mass value="0.03"/></inertial>
    <contact><lateral_friction value="0.25"/></contact>
    <visual><geometry><box size="0.07 0.024 0.026"/></geometry><material name="neck"><color rgba="0.95 0.85 0.1 1"/></material></visual>
    <collision><geometry><box size="0.07 0.024 0.026"/></geometry></collision>
  </link>
  <link name="grip">
    <inertial><mass value="0.03"/></inertial>
    <contact><lateral_friction value="0.25"/></contact>
    <visual><geometry><box size="0.06 0.024 0.026"/></geometry><material name="grip"><color rgba="0.95 0.85 0.1 1"/></material></visual>
    <collision><geometry><box size="0.06 0.024 0.026"/></geometry></collision>
  </link>
  <joint name="grip" type="fixed"><parent link="neck"/><child link="grip"/><origin xyz="-0.065 0 0"/></joint>
  <link name="head">
    <inertial><mass value="0.9"/></inertial>
    <contact><lateral_friction value="0.6"/></contact>
    <visual><geometry><box size="0.036 0.07 0.04"/></geometry><material name="head"><color rgba="0.5 0.52 0.56 1"/></material></visual>
    <collision><geometry><box size="0.036 0.07 0.04"/></geometry></collision>
  </link>
  <joint name="head" type="fixed"><parent link="neck"/><child link="head"/><origin xyz="0.053 0 0.007"/></joint>
  <link name="purple_mark">
    <inertial><mass value="0.001"/></inertial>
    <visual><geometry><box size="0.02 0.024 0.002"/></geometry><material name="purple_mark"><color rgba="0.6 0.15 0.7 1"/></material></visual>
    <collision><geometry><box size="0.02 0.024 0.002"/></geometry></collision>
  </link>
  <joint name="purple_mark" type="fixed"><parent link="neck"/><child link="purple_mark"/><origin xyz="0.053 0 0.027"/></joint>
</robot>
