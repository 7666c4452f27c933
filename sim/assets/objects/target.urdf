<!-- A ball for the head to follow; a scene's `orbit` key sets it moving. -->
<robot name="target">
  <link name="ball">
    <inertial><mass value="0.05"/></inertial>
    <visual><geometry><sphere radius="0.03"/></geometry><material name="ball"><color rgba="0.85 0.1 0.1 1"/></material></visual>
    <collision><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
</robot>
