<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <IsDockInRange/>
  </BehaviorTree>
</root>
