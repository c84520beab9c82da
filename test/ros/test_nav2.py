"""Stock nav2_bringup, with this navigator, driving a simulated base."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from action_msgs.msg import GoalStatus
from action_msgs.srv import CancelGoal
from ament_index_python import get_package_share_directory, has_resource
from base import EAST, Base
from bond.msg import Status
from lifecycle_msgs.msg import TransitionEvent
from nav2_msgs.action import NavigateToPose
from nav2_msgs.msg import BehaviorTreeLog
from peer import Peer, final_status, participant
from processes import PATIENCE, Process, Processes, eventually
from rclpy.action.client import ClientGoalHandle

pytestmark = pytest.mark.skipif(not has_resource('packages', 'nav2_bringup'), reason='nav2_bringup is not installed')

TOLERANCE = 0.35
"""Metres from a goal that count as there: the stock goal checker's 0.25, and some braking."""


@dataclass
class Robot:
    base: Base
    launch: Process


def write_parameters(path: Path) -> None:
    """Write the stock parameters with a cheaper controller and more patient servers, which a busy computer can keep up with."""
    stock = Path(get_package_share_directory('nav2_bringup'), 'params', 'nav2_params.yaml')
    parameters = yaml.safe_load(stock.read_text())
    controller = parameters['controller_server']['ros__parameters']
    controller['FollowPath'] = {
        'plugin': 'nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController', 'transform_tolerance': 1.0}
    controller['progress_checker']['movement_time_allowance'] = PATIENCE
    for server in ('controller_server', 'planner_server'):
        parameters[server]['ros__parameters']['costmap_update_timeout'] = PATIENCE
    if 'collision_monitor' in parameters:
        parameters['collision_monitor']['ros__parameters']['source_timeout'] = PATIENCE
    path.write_text(yaml.safe_dump(parameters))


@pytest.fixture(scope='module')
def robot(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Robot]:
    folder = tmp_path_factory.mktemp('nav2')
    write_parameters(folder / 'params.yaml')
    with participant() as context, closing(Base(context)) as base, closing(Processes(folder)) as processes:
        launch = processes.ros2('launch', 'bt_navigator', 'nav2_bringup.launch.py', f'params_file:={folder}/params.yaml')
        launch.expect('Managed nodes are active')
        assert f'Started for {os.environ["ROS_DISTRO"]} on {os.environ["TRANSPORT"]}' in launch.output
        yield Robot(base, launch)


def pose(x: float, y: float) -> str:
    return f'{{header: {{frame_id: map}}, pose: {{position: {{x: {x}, y: {y}}}}}}}'


def navigate_to(start: Processes, x: float, y: float) -> Process:
    return start.ros2('action', 'send_goal', '--feedback', '/navigate_to_pose', 'nav2_msgs/action/NavigateToPose',
                      f'{{pose: {pose(x, y)}}}')


def send_goal(peer: Peer, x: float, y: float, tree: Path | str = '') -> ClientGoalHandle:
    goal = NavigateToPose.Goal(behavior_tree=str(tree))
    goal.pose.header.frame_id, goal.pose.pose.position.x, goal.pose.pose.position.y = 'map', x, y
    return peer.send_goal(NavigateToPose, 'navigate_to_pose', goal)


def far_end(robot: Robot) -> float:
    return 3.5 if robot.base.x < 1 else -1.5


def set_off(robot: Robot, peer: Peer, tree: Path | str = '') -> ClientGoalHandle:
    """Send the robot to the far end of the corridor, and wait until it is well on its way."""
    x, y = robot.base.x, robot.base.y
    goal = send_goal(peer, far_end(robot), 0.0, tree)
    eventually(lambda: robot.base.distance_to(x, y) > 2 * TOLERANCE, 'the robot to drive')
    return goal


def test_drives_to_a_pose(robot: Robot, start: Processes) -> None:
    goal = navigate_to(start, 1.5, 0.3)
    goal.expect('Goal finished with status: SUCCEEDED')
    assert robot.base.distance_to(1.5, 0.3) < TOLERANCE
    remaining = [float(metres) for metres in re.findall(r'distance_remaining: (\S+)', goal.output)]
    assert max(remaining) > 1 > remaining[-1]


def test_drives_through_poses(robot: Robot, start: Processes) -> None:
    poses = f'[{pose(0.5, -0.6)}, {pose(-1.0, 0.3)}]'
    if os.environ['ROS_DISTRO'] not in ('humble', 'jazzy'):
        poses = f'{{goals: {poses}}}'
    goal = start.ros2('action', 'send_goal', '/navigate_through_poses', 'nav2_msgs/action/NavigateThroughPoses',
                      f'{{poses: {poses}}}')
    eventually(lambda: robot.base.distance_to(0.5, -0.6) < 0.7, 'the robot to pass the first pose')
    goal.expect('Goal finished with status: SUCCEEDED')
    assert robot.base.distance_to(-1.0, 0.3) < TOLERANCE


def test_recovers_from_a_blocked_path(robot: Robot, start: Processes, peer: Peer) -> None:
    """The wall is on the map, so clearing a costmap does not hide it.

    Otherwise Nav2's stock tree has a race: a failed plan hands the controller an empty path (error 103), the retry on
    the cleared costmap succeeds and resets the planner's error, and no error is left that the tree would recover from.
    """
    logs = peer.record(BehaviorTreeLog, 'behavior_tree_log')
    assert final_status(send_goal(peer, -1.0, 0.3)) == GoalStatus.STATUS_SUCCEEDED
    x, wall = 2.5, 1.5
    goal = navigate_to(start, x, 0.0)
    eventually(lambda: robot.base.x > -0.6, 'the robot to drive')
    robot.base.end_corridor_at(wall)
    eventually(lambda: any((event.node_name, event.current_status) == ('Spin', 'SUCCESS')
                           for log in logs for event in log.event_log), 'a spin')
    assert robot.base.x < wall
    robot.base.end_corridor_at(EAST)
    goal.expect('Goal finished with status: SUCCEEDED')
    assert robot.base.distance_to(x, 0.0) < TOLERANCE
    assert int(re.findall(r'number_of_recoveries: (\d+)', goal.output)[-1]) >= 2


def test_cancel_stops_the_robot(robot: Robot, peer: Peer) -> None:
    """Not by Ctrl-C on `ros2 action send_goal`, which on Jazzy can fail and exit before its cancel has been taken."""
    end = far_end(robot)
    goal = set_off(robot, peer)
    goal.cancel_goal_async()
    assert final_status(goal) == GoalStatus.STATUS_CANCELED
    eventually(lambda: not robot.base.moving, 'the robot to stop')
    assert robot.base.distance_to(end, 0.0) > TOLERANCE


PLAN = '<ComputePathToPose goal="{copy}" path="{path}" planner_id="GridBased"/>'
FOLLOW = '<FollowPath path="{path}" controller_id="FollowPath"/>'


@pytest.mark.parametrize('drive', [
    pytest.param(PLAN + FOLLOW, id='planning once'),
    pytest.param(f'<PipelineSequence><RateController hz="1">{PLAN}</RateController>{FOLLOW}</PipelineSequence>', id='replanning'),
])
def test_preempted_tree_that_copied_its_goal_ends_at_the_new_one(
        robot: Robot, peer: Peer, tree: Callable[[str], Path], drive: str) -> None:
    path = tree(f'<Sequence><SetBlackboard value="{{goal}}" output_key="copy"/>{drive}</Sequence>')
    x, y = robot.base.x, robot.base.y
    old = set_off(robot, peer, path)
    new = send_goal(peer, x, y, path)
    assert final_status(old) == GoalStatus.STATUS_ABORTED
    assert final_status(new) == GoalStatus.STATUS_SUCCEEDED
    assert robot.base.distance_to(x, y) < TOLERANCE


def test_operators_cancel_of_the_controller_aborts_with_no_recovery(robot: Robot, peer: Peer) -> None:
    logs = peer.record(BehaviorTreeLog, 'behavior_tree_log')
    operator = peer.create_client(CancelGoal, 'follow_path/_action/cancel_goal')
    eventually(operator.service_is_ready, "the controller's cancel service")
    x, y = robot.base.x, robot.base.y
    goal = set_off(robot, peer)
    answer = eventually(operator.call_async(CancelGoal.Request()).result, 'the controller to answer')  # all of its goals
    assert answer.goals_canceling
    assert final_status(goal) == GoalStatus.STATUS_ABORTED
    eventually(lambda: not robot.base.moving, 'the robot to stop')
    assert robot.base.distance_to(x, y) < 2
    ran = {event.node_name for log in logs for event in log.event_log}
    assert 'FollowPath' in ran
    assert not [name for name in ran if name.startswith(('Clear', 'Spin', 'BackUp', 'Wait'))]


def test_lifecycle_manager_holds_the_bond(robot: Robot, peer: Peer) -> None:
    events = peer.record(TransitionEvent, 'bt_navigator/transition_event')
    beats = peer.record(Status, 'bond')
    time.sleep(float(os.environ.get('BOND_SECONDS', '10')))
    ours = [beat for beat in beats if beat.id == 'bt_navigator']
    assert len({beat.instance_id for beat in ours}) == 2, "the manager's end and ours"
    assert all(beat.active for beat in ours)
    assert not events
    assert 'Server bt_navigator connected with bond' in robot.launch.output
    assert 'CRITICAL FAILURE' not in robot.launch.output
