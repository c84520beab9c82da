<root>
  <BehaviorTree ID="Survey">
    <Sequence>
      <PlanSurvey stops="2" plan="{plan}"/>
      <AtEachStop plan="{plan}" stop="{stop}">
        <Turn plan="{plan}"/>
      </AtEachStop>
    </Sequence>
  </BehaviorTree>
</root>
