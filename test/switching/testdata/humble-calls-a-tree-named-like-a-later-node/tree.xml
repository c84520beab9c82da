<root main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Action ID="DockRobot"/>
  </BehaviorTree>
  <BehaviorTree ID="DockRobot">
    <BackUp/>
  </BehaviorTree>
</root>
