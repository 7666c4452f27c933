<!-- Put the red block beside the blue one. `Beside` comes from 05_nodes.py. -->
<root BTCPP_format="4">
  <BehaviorTree ID="LineUp">
    <Sequence name="line up">
      <Find object="blue_block" feature="{blue}"/>
      <Beside feature="{blue}" gap="0.15" spot="{spot}"/>
      <Pick object="red_block"/>
      <Place at="{spot}"/>
    </Sequence>
  </BehaviorTree>
</root>
