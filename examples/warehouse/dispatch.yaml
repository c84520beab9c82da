# yaml-language-server: $schema=../../schemas/nodes.schema.json
# The nodes of dispatch.xml, which stands in for a fleet manager.
interfaces: [warehouse_msgs]

SendJob:
  publish: jobs
  type: warehouse_msgs/msg/Job
  inputs: {job: name, stops: stops}

ShutDoor:
  service: door
  type: std_srvs/srv/SetBool
  request: {data: false}

RunShift:
  action: shift
  type: warehouse_msgs/action/Shift
  inputs: [jobs]
  result: [jobs_done]
  success_if: success && jobs_failed == 0
