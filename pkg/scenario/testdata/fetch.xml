<root BTCPP_format="4">
  <BehaviorTree ID="Fetch">
    <ReactiveSequence>
      <IsBatteryOK/>
      <Sequence>
        <SetLamp lit="true"/>
        <RetryUntilSuccessful num_attempts="3">
          <Pick item="{item}" progress="{progress}" weight="{weight}" error_code="{code}" success="{picked}"/>
        </RetryUntilSuccessful>
        <Say text="done"/>
      </Sequence>
    </ReactiveSequence>
  </BehaviorTree>
</root>
