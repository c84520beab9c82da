"""The nodes of examples/cpp_plugin, in the real host."""

import math
import os
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped
from nav2_msgs.action import NavigateToPose
from peer import Peer, final_status
from processes import Process, Processes, eventually, ros2
from rclpy.action.client import ClientGoalHandle
from spin_server import SpinServer
from std_msgs.msg import Header

EXAMPLE = Path(__file__).parents[2] / 'examples' / 'cpp_plugin'
TURN = '<Sequence><PlanSurvey stops="1" plan="{plan}"/><Turn plan="{plan}"/></Sequence>'

pytestmark = [
    pytest.mark.skipif('CPP_PLUGINS' not in os.environ, reason='nav2_behavior_tree is not installed'),
    pytest.mark.usefixtures('base'),
]


def library(name: str) -> str:
    return f'{os.environ["CPP_PLUGINS"]}/lib{name}.so'


class Robot:
    """A navigator with both libraries, in a namespace and with a remapped spin server."""

    def __init__(self, start: Processes, peer: Peer, tree: Callable[[str], Path]) -> None:
        self._peer, self._tree = peer, tree
        self.spins = SpinServer(peer, '/turn')
        idle = tree('<AlwaysSuccess/>')
        self.navigator: Process = start.ros2(
            'run', 'bt_navigator', 'bt_navigator', '--ros-args', '-r', '__ns:=/robot', '-r', 'spin:=/turn',
            '-p', 'autostart_node:=true', '-p', 'survey_stops:=3',
            '-p', f'plugin_lib_names:=[{library("survey_nodes")}, {library("faulty_nodes")}]',
            '-p', f'default_nav_to_pose_bt_xml:={idle}', '-p', f'default_nav_through_poses_bt_xml:={idle}')
        peer.await_state('/robot/bt_navigator', 'active')
        # With no server to wait for, it is active before TF has come. Until then it rejects goals, as Nav2 does.
        first = NavigateToPose.Goal(pose=PoseStamped(header=Header(frame_id='map')))
        eventually(lambda: peer.offer_goal(NavigateToPose, '/robot/navigate_to_pose', first).accepted, 'the robot to be located')

    def run(self, tree: str | Path) -> ClientGoalHandle:
        file = tree if isinstance(tree, Path) else self._tree(tree)
        goal = NavigateToPose.Goal(pose=PoseStamped(header=Header(frame_id='map')), behavior_tree=str(file))
        return self._peer.send_goal(NavigateToPose, '/robot/navigate_to_pose', goal)

    def assert_next_goal_works(self) -> None:
        goal = self.run(TURN)
        self.spins.next_goal().execute()
        assert final_status(goal) == GoalStatus.STATUS_SUCCEEDED

    def pid(self) -> int:
        return child(self.navigator.pid, 'bt_navigator')

    def host_pid(self) -> int:
        return child(self.pid(), 'bt_plugin_host.')


def child(parent: int, name: str) -> int:
    return int(subprocess.check_output(['pgrep', '--parent', str(parent), '--exact', name]))


def has_exited(pid: int) -> bool:
    state = subprocess.run(['ps', '-o', 'state=', str(pid)], capture_output=True, text=True, check=False).stdout
    return state.strip() in ('', 'Z')


@pytest.fixture
def robot(start: Processes, peer: Peer, tree: Callable[[str], Path]) -> Robot:
    return Robot(start, peer, tree)


def test_tools_know_the_ports(start: Processes, tree: Callable[[str], Path]) -> None:
    tool, plugin = ('run', 'bt_navigator', 'bt_navigator'), ('--plugin', library('survey_nodes'))
    ros2(*tool, 'validate', *plugin, str(EXAMPLE / 'survey.xml'))
    assert 'survey::Plan' in ros2(*tool, 'nodes', *plugin, 'PlanSurvey')
    wrong = start.ros2(*tool, 'validate', *plugin, str(tree('<PlanSurvey stops="many"/>')))
    assert wrong.wait() == 1
    assert '"many"' in wrong.output


def test_decorator_and_private_type(robot: Robot) -> None:
    goal = robot.run(EXAMPLE / 'survey.xml')
    for _ in range(2):
        spin = robot.spins.next_goal()
        assert spin.request.target_yaw == pytest.approx(math.pi)
        spin.execute()
    assert final_status(goal) == GoalStatus.STATUS_SUCCEEDED


def test_parameter_and_built_in_child(robot: Robot) -> None:
    goal = robot.run('<Sequence><PlanSurvey plan="{plan}"/><AtEachStop plan="{plan}" stop="{stop}">'
                     '<Sequence><Script code="yaw := stop / 2"/><Spin spin_dist="{yaw}"/></Sequence></AtEachStop></Sequence>')
    for yaw in (0.5, 1, 1.5):
        spin = robot.spins.next_goal()
        assert spin.request.target_yaw == yaw
        spin.execute()
    assert final_status(goal) == GoalStatus.STATUS_SUCCEEDED


@pytest.mark.parametrize('node', ['BlockingSpin', 'ThreadedSpin'])
def test_goal_is_cancelled_although_its_node_never_would(robot: Robot, node: str) -> None:
    goal = robot.run(f'<{node} yaw="1"/>')
    spin = robot.spins.next_goal()
    goal.cancel_goal_async()
    robot.spins.confirm_cancel(spin)
    assert final_status(goal) == GoalStatus.STATUS_CANCELED
    robot.assert_next_goal_works()


def test_nodes_that_share_a_client_send_in_one_tick(robot: Robot) -> None:
    goal = robot.run('<Parallel success_count="2"><SharingSpin/><SharingSpin/></Parallel>')
    for spin in [robot.spins.next_goal() for _ in range(2)]:
        spin.execute()
    assert final_status(goal) == GoalStatus.STATUS_SUCCEEDED


@pytest.mark.parametrize(('node', 'cause'), [('Crash', 'aborted'), ('Throw', 'no camera'), ('Block', 'plugin_timeout')])
def test_faulty_node_stops_the_robot_and_fails_one_goal(robot: Robot, peer: Peer, node: str, cause: str) -> None:
    cue = SpinServer(peer, '/cue')
    goal = robot.run(f'<Parallel success_count="2">{TURN}<Sequence><Spin server_name="/cue"/><{node}/></Sequence></Parallel>')
    spin = robot.spins.next_goal()
    cue.next_goal().execute()
    robot.spins.confirm_cancel(spin)
    assert final_status(goal) == GoalStatus.STATUS_ABORTED
    eventually(lambda: any(node in line and cause in line for line in robot.navigator.output.splitlines()), 'the cause')
    robot.assert_next_goal_works()


def test_killed_host_stops_the_robot(robot: Robot) -> None:
    goal = robot.run(TURN)
    spin = robot.spins.next_goal()
    os.kill(robot.host_pid(), signal.SIGKILL)
    robot.spins.confirm_cancel(spin)
    assert final_status(goal) == GoalStatus.STATUS_ABORTED
    robot.assert_next_goal_works()


def test_killed_navigator_stops_the_robot_and_the_host(robot: Robot) -> None:
    robot.run('<ThreadedSpin yaw="1"/>')
    spin, host = robot.spins.next_goal(), robot.host_pid()
    os.kill(robot.pid(), signal.SIGKILL)
    robot.spins.confirm_cancel(spin)
    eventually(lambda: has_exited(host), 'the host to exit')
