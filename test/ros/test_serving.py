"""A served tree, run and operated with the ros2 command."""

from collections.abc import Callable
from pathlib import Path

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from peer import Peer
from processes import Process, Processes, eventually, ros2
from spin_server import SpinServer
from std_msgs.msg import Bool, String

NODES = """
Turn:
  serve: turn
  type: nav2_msgs/action/Spin
  role: mission
  tree: {tree}
  goal: {{angle: target_yaw}}
  feedback: {{angle: angular_distance_traveled}}
Brush:
  publish: brush
  type: std_msgs/msg/Bool
  message: {{data: true}}
  stop_message: {{data: false}}
NextJob:
  queue: jobs
  type: std_msgs/msg/String
  outputs: {{job: data}}
"""

TREE = """
<NextJob job="{job}">
  <WithParameter node="test_peer" parameter="site" value="{job}">
    <Parallel success_count="1"><Brush/><Spin spin_dist="{angle}"/></Parallel>
  </WithParameter>
</NextJob>
"""


class Shift:
    """The navigator, serving TREE, and all that the tree talks to."""

    def __init__(self, start: Processes, peer: Peer, nodes: Path) -> None:
        self._start, self._peer = start, peer
        self.spins = SpinServer(peer, 'spin')
        self.brush = peer.record(Bool, 'brush')
        self._reports = peer.record(DiagnosticArray, '/diagnostics')
        peer.declare_parameter('site', 'nowhere')
        jobs = peer.create_publisher(String, 'jobs', 10)
        start.ros2('run', 'bt_navigator', 'bt_navigator', '--nodes', str(nodes), '--ros-args', '-p', 'autostart_node:=true',
                   '-p', 'navigators:=[""]', '-p', 'default_server_timeout:=20000', '-p', 'default_cancel_timeout:=20000')
        self.await_state('idle')
        eventually(jobs.get_subscription_count, 'the queue')
        for job in ('aisle', 'bay'):
            jobs.publish(String(data=job))

    @property
    def site(self) -> str:
        return self._peer.get_parameter('site').value

    def send_goal(self) -> Process:
        return self._start.ros2('action', 'send_goal', '--feedback', '/turn', 'nav2_msgs/action/Spin', '{target_yaw: 1.5}')

    def cancel_goals(self) -> Process:
        return self._start.ros2('service', 'call', '/turn/_action/cancel_goal', 'action_msgs/srv/CancelGoal')

    def await_state(self, state: str) -> None:
        eventually(lambda: self._reports and self._reports[-1].status[0].values[0].value == state, f'the state {state}')

    def await_brush(self, *switches: bool) -> None:
        eventually(lambda: tuple(message.data for message in self.brush) == switches, f'the brush to go {switches}')


@pytest.fixture
def shift(start: Processes, peer: Peer, tree: Callable[[str], Path], tmp_path: Path) -> Shift:
    nodes = tmp_path / 'nodes.yaml'
    nodes.write_text(NODES.format(tree=tree(TREE)))
    return Shift(start, peer, nodes)


def test_a_goal_is_paused_resumed_and_finished(shift: Shift, start: Processes) -> None:
    goal = shift.send_goal()
    spin = shift.spins.next_goal()
    assert shift.site == 'aisle'
    shift.await_brush(True)

    pause = start.ros2('service', 'call', '/bt_navigator/pause', 'std_srvs/srv/Trigger')
    shift.await_state('paused')
    assert 'success' not in pause.output, 'the spin has yet to stop'
    shift.spins.confirm_cancel(spin)
    pause.expect('success=True')
    shift.await_brush(True, False)
    assert not shift.spins.waiting

    assert 'success=True' in ros2('service', 'call', '/bt_navigator/resume', 'std_srvs/srv/Trigger')
    spin = shift.spins.next_goal()
    assert spin.request.target_yaw == 1.5
    spin.execute()
    goal.expect('Goal finished with status: SUCCEEDED')
    shift.await_brush(True, False, True, False)
    assert shift.site == 'nowhere'


def test_a_canceled_goal_cleans_up_and_keeps_its_job(shift: Shift) -> None:
    """Not by Ctrl-C, on which Jazzy's `ros2 action send_goal` can fail and exit before its cancel has been taken."""
    goal = shift.send_goal()
    spin = shift.spins.next_goal()
    shift.await_brush(True)
    goal.expect('angular_distance_traveled: 1.5')
    cancel = shift.cancel_goals()
    shift.spins.confirm_cancel(spin)
    assert cancel.wait() == 0
    goal.expect('Goal finished with status: CANCELED')
    shift.await_brush(True, False)
    eventually(lambda: shift.site == 'nowhere', 'the parameter to be restored')

    for job in ('aisle', 'bay'):
        goal = shift.send_goal()
        spin = shift.spins.next_goal()
        assert shift.site == job
        spin.execute()
        goal.expect('Goal finished with status: SUCCEEDED')
