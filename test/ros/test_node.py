"""The navigator as one node of a ROS graph, seen through the ros2 command and rclpy."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import pytest
import yaml
from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped
from lifecycle_msgs.msg import TransitionEvent
from nav2_msgs.action import NavigateToPose
from peer import LATCHED, Peer, final_status
from processes import Process, Processes, eventually, ros2
from rcl_interfaces.msg import Log, ParameterEvent
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from spin_server import SpinServer
from std_msgs.msg import Header

Navigator = Callable[..., Process]

NODE = '/bt_navigator'
AUTOSTART = ('-p', 'autostart_node:=true')
SOMEWHERE = PoseStamped(header=Header(frame_id='map'))

pytestmark = pytest.mark.usefixtures('base')


@pytest.fixture
def navigator(start: Processes, tree: Callable[[str], Path]) -> Navigator:
    """Return a function that starts the navigator with a default tree and ROS arguments."""
    def run(body: str, *arguments: str) -> Process:
        path = tree(body)
        return start.ros2('run', 'bt_navigator', 'bt_navigator', '--ros-args', '-p', f'default_nav_to_pose_bt_xml:={path}',
                          '-p', f'default_nav_through_poses_bt_xml:={path}', *arguments)
    return run


def await_listed(node: str) -> None:
    """Wait until the ros2 command's daemon knows the node."""
    eventually(lambda: f'{node}/change_state' in ros2('service', 'list') and node in ros2('node', 'list').split(), node)


def test_version_names_the_transport() -> None:
    assert f'transport: {os.environ["TRANSPORT"]}' in ros2('run', 'bt_navigator', 'bt_navigator', 'version')


def test_lifecycle(navigator: Navigator, peer: Peer) -> None:
    events = peer.record(TransitionEvent, f'{NODE}/transition_event')
    navigator('<AlwaysSuccess/>')
    await_listed(NODE)
    assert NODE in ros2('lifecycle', 'nodes').split()
    assert ros2('lifecycle', 'get', NODE) == 'unconfigured [1]\n'
    assert '- configure [1]' in ros2('lifecycle', 'list', NODE)
    for transition in ('configure', 'activate', 'deactivate', 'cleanup', 'configure', 'activate', 'shutdown'):
        assert ros2('lifecycle', 'set', NODE, transition) == 'Transitioning successful\n'
    assert ros2('lifecycle', 'get', NODE) == 'finalized [4]\n'
    assert [event.goal_state.label for event in events] == [
        'configuring', 'inactive', 'activating', 'active', 'deactivating', 'inactive', 'cleaningup', 'unconfigured',
        'configuring', 'inactive', 'activating', 'active', 'shuttingdown', 'finalized']


def test_parameters(navigator: Navigator, peer: Peer) -> None:
    events = peer.record(ParameterEvent, '/parameter_events')
    navigator('<AlwaysSuccess/>', '-p', 'global_frame:=world')
    await_listed(NODE)
    assert {'global_frame', 'bt_loop_duration', 'use_sim_time'} <= set(ros2('param', 'list', NODE).split())
    assert ros2('param', 'get', NODE, 'global_frame') == 'String value is: world\n'
    assert 'Type: integer' in ros2('param', 'describe', NODE, 'bt_loop_duration')
    assert ros2('param', 'set', NODE, 'bt_loop_duration', '20') == 'Set parameter successful\n'
    assert 'successful' not in ros2('param', 'set', NODE, 'bt_loop_duration', 'often')
    assert yaml.safe_load(ros2('param', 'dump', NODE))[NODE]['ros__parameters']['bt_loop_duration'] == 20
    assert [(changed.name, changed.value.integer_value) for event in events if event.node == NODE
            for changed in event.changed_parameters] == [('bt_loop_duration', 20)]


def test_dumped_parameters_load(navigator: Navigator, start: Processes, peer: Peer, tmp_path: Path) -> None:
    first = navigator('<AlwaysSuccess/>', *AUTOSTART)
    await_listed(NODE)
    dump = tmp_path / 'dump.yaml'
    dump.write_text(ros2('param', 'dump', NODE))
    first.press_ctrl_c()
    assert first.wait() == 0
    start.ros2('run', 'bt_navigator', 'bt_navigator', '--ros-args', '--params-file', str(dump))
    peer.await_state(NODE, 'active')


def test_rosout_and_log_level(navigator: Navigator, peer: Peer) -> None:
    logs = peer.record(Log, '/rosout', LATCHED)
    quiet = navigator('<NoSuchNode/>', '-r', '__node:=quiet', '--log-level', 'error')
    navigator('<AlwaysSuccess/>')
    await_listed('/quiet')
    for transition in ('configure', 'activate'):
        ros2('lifecycle', 'set', '/quiet', transition)
    eventually(lambda: any(log.name == 'bt_navigator' and log.level == 20 for log in logs), 'an info message')
    eventually(lambda: any(log.name == 'quiet' and 'NoSuchNode' in log.msg for log in logs), 'an error message')
    assert {log.level for log in logs if log.name == 'quiet'} == {40}
    assert 'NoSuchNode' in quiet.output
    assert 'INFO' not in quiet.output


def test_autostart_that_can_never_work_ends_the_process(navigator: Navigator) -> None:
    process = navigator('<NoSuchNode/>', *AUTOSTART)
    assert process.wait() == 2
    assert 'NoSuchNode' in process.output


def test_second_navigator_names_the_first_and_leaves_it_alone(navigator: Navigator, peer: Peer) -> None:
    server = SpinServer(peer, 'spin')
    navigator('<Spin/>', *AUTOSTART)
    peer.await_state(NODE, 'active')
    goal = peer.send_goal(NavigateToPose, 'navigate_to_pose', NavigateToPose.Goal(pose=SOMEWHERE))
    spin = server.next_goal()
    second = navigator('<Spin/>', *AUTOSTART, '-r', '__node:=second')
    assert second.wait() == 2
    assert f'already has a navigator, "{NODE}, process ' in second.output
    spin.execute()
    assert final_status(goal) == GoalStatus.STATUS_SUCCEEDED


@pytest.mark.skipif(os.environ.get('RMW_IMPLEMENTATION') == 'rmw_zenoh_cpp', reason='Zenoh delivers whatever the QoS')
def test_incompatible_qos_is_logged(navigator: Navigator, peer: Peer) -> None:
    peer.create_publisher(PoseStamped, 'goal_pose', qos_profile_sensor_data)
    navigator('<AlwaysSuccess/>', *AUTOSTART).expect('a publisher of /goal_pose has an incompatible QoS')


def test_is_one_node_whose_endpoints_remap(navigator: Navigator, peer: Peer) -> None:
    server = SpinServer(peer, '/turn')
    remaps = ['__ns:=/robot', 'navigate_to_pose:=go', 'spin:=/turn', 'goal_pose:=clicked', 'odom:=wheels',
              'behavior_tree_log:=~/log', '/robot/bt_navigator/get_state:=/remapped/get_state']
    navigator('<Spin/>', *AUTOSTART, *(word for remap in remaps for word in ('-r', remap)))
    peer.await_state('/remapped', 'active')
    await_listed('/robot/bt_navigator')
    assert [node for node in ros2('node', 'list').split() if node.startswith('/robot')] == ['/robot/bt_navigator']

    info = yaml.safe_load(ros2('node', 'info', '/robot/bt_navigator').partition('\n')[2])
    assert info['Action Servers'] == {'/robot/go': 'nav2_msgs/action/NavigateToPose',
                                      '/robot/navigate_through_poses': 'nav2_msgs/action/NavigateThroughPoses'}
    assert info['Action Clients'] == {'/turn': 'nav2_msgs/action/Spin'}
    assert {'/robot/clicked', '/robot/wheels', '/tf', '/tf_static'} <= set(info['Subscribers'])
    assert {'/robot/bt_navigator/log', '/robot/bond', '/rosout', '/parameter_events'} <= set(info['Publishers'])

    goal = peer.send_goal(NavigateToPose, '/robot/go', NavigateToPose.Goal(pose=SOMEWHERE))
    server.next_goal().execute()
    assert final_status(goal) == GoalStatus.STATUS_SUCCEEDED


def test_goal_pose_and_behavior_tree_log(navigator: Navigator, start: Processes, peer: Peer) -> None:
    navigator('<AlwaysSuccess name="Clicked"/>', *AUTOSTART)
    peer.await_state(NODE, 'active')
    echo = start.ros2('topic', 'echo', '/behavior_tree_log', 'nav2_msgs/msg/BehaviorTreeLog')
    start.ros2('topic', 'pub', '/goal_pose', 'geometry_msgs/msg/PoseStamped', '{header: {frame_id: map}}')
    echo.expect('node_name: Clicked')
    echo.expect('current_status: SUCCESS')


def test_sim_time_paces_the_tree_but_not_a_cancel(navigator: Navigator, peer: Peer) -> None:
    server, now = SpinServer(peer, 'spin'), Time(sec=100)
    clock = peer.create_publisher(Clock, '/clock', 10)
    ticker = peer.create_timer(0.05, lambda: clock.publish(Clock(clock=now)))
    navigator('<Sequence><Spin/><Sleep msec="100"/><Spin/></Sequence>', *AUTOSTART, '-p', 'use_sim_time:=true')
    peer.await_state(NODE, 'active')
    goal = peer.send_goal(NavigateToPose, 'navigate_to_pose', NavigateToPose.Goal(pose=SOMEWHERE))
    server.next_goal().execute()
    time.sleep(1)  # ten times the tree's sleep, were that in wall time
    assert not server.waiting

    now.sec += 1
    second_spin = server.next_goal()
    ticker.cancel()
    goal.cancel_goal_async()
    server.confirm_cancel(second_spin)
    assert final_status(goal) == GoalStatus.STATUS_CANCELED


def test_ctrl_c_cancels_the_motion(navigator: Navigator, peer: Peer) -> None:
    server = SpinServer(peer, 'spin')
    process = navigator('<Spin/>', *AUTOSTART)
    peer.await_state(NODE, 'active')
    peer.send_goal(NavigateToPose, 'navigate_to_pose', NavigateToPose.Goal(pose=SOMEWHERE))
    spin = server.next_goal()
    process.press_ctrl_c()
    server.confirm_cancel(spin)
    assert process.wait() == 0
