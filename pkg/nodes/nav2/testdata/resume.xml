<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <Spin spin_dist="-3"/>
      <DriveOnHeading dist_to_travel="2"/>
      <Sleep msec="4000"/>
      <ClearEntireCostmap service_name="clear"/>
      <NavigateThroughPoses goals="{stops}"/>
    </Sequence>
  </BehaviorTree>
</root>
