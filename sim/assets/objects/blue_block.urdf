<!-- A 4 cm cube. -->
<robot name="blue_block">
  <link name="block">
    <inertial><mass value="0.05"/></inertial>
    <visual><geometry><box size="0.04 0.04 0.04"/></geometry><material name="block"><color rgba="0.1 0.25 0.85 1"/></material></visual>
    <collision><geometry><box size="0.04 0.04 0.04"/></geometry></collision>
  </link>
</robot>
