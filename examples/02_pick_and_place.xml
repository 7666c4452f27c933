<!-- Example 1 in XML. The same seed gives the same episode. -->
<root BTCPP_format="4">
  <BehaviorTree ID="PutAway" item="red_block">
    <Sequence name="put away">
      <Pick object="{item}"/>
      <Place into="bin"/>
    </Sequence>
  </BehaviorTree>
</root>
