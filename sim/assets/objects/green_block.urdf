<!-- A 4 cm cube. -->
<robot name="green_block">
  <link name="block">
    <inertial><mass value="0.05"/></inertial>
    <visual><geometry><box size="0.04 0.04 0.04"/></geometry><material name="block"><color rgba="0.1 0.7 0.2 1"/></material></visual>
    <collision><geometry><box size="0.04 0.04 0.04"/></geometry></collision>
  </link>
</robot>
