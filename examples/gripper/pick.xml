<root BTCPP_format="4">
  <BehaviorTree ID="Pick">
    <Sequence>
      <Grip name="open" width="0.08"/>
      <Grip name="close" width="0.02" error_code_id="{grip_error_code}"/>
    </Sequence>
  </BehaviorTree>
</root>
