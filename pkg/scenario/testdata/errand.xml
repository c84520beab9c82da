<root BTCPP_format="4">
  <BehaviorTree ID="Errand">
    <Sequence>
      <NavigateToPose goal="0;map;4;0;0;0;0;0;1"/>
      <Pick item="{item}"/>
    </Sequence>
  </BehaviorTree>
</root>
