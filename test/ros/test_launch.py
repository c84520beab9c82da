"""The launch files that need no Nav2 servers, from a colcon install."""

import os
from collections.abc import Callable
from pathlib import Path

import pytest
from ament_index_python import get_package_share_directory, has_resource
from nav2_msgs.action import Spin
from peer import Peer
from processes import Processes, eventually, ros2
from spin_server import SpinServer

SHARE = Path(get_package_share_directory('bt_navigator'))


def parameter(node: str, name: str) -> str:
    eventually(lambda: node in ros2('node', 'list').split(), node)
    return ros2('param', 'get', node, name).partition(': ')[2].strip()


def test_installed_trees_are_valid() -> None:
    trees = [str(path) for path in SHARE.glob('trees/humble/*.xml')]
    assert len(trees) == 2
    ros2('run', 'bt_navigator', 'bt_navigator', 'validate', '--distro=humble', *trees)


def test_navigator_takes_trees_and_parameters_into_a_namespace(
        start: Processes, peer: Peer, tree: Callable[[str], Path], tmp_path: Path) -> None:
    path, params = tree('<AlwaysSuccess/>'), tmp_path / 'params.yaml'
    params.write_text('bt_navigator:\n  ros__parameters:\n    use_sim_time: true\n'
                      '    global_frame: $(env ROS_DISTRO)\n    default_nav_to_pose_bt_xml: overridden.xml\n')
    start.ros2('launch', 'bt_navigator', 'navigator.launch.py', f'tree:={path}', f'through_poses_tree:={path}',
               f'params_file:={params}', 'namespace:=robot')
    peer.await_state('/robot/bt_navigator', 'active')
    assert parameter('/robot/bt_navigator', 'default_nav_to_pose_bt_xml') == str(path)
    assert parameter('/robot/bt_navigator', 'global_frame') == os.environ['ROS_DISTRO']
    assert parameter('/robot/bt_navigator', 'use_sim_time') == 'False'
    assert '/robot/tf:' in ros2('node', 'info', '/robot/bt_navigator')


def test_navigator_can_wait_for_a_manager(start: Processes, peer: Peer) -> None:
    launch = start.ros2('launch', 'bt_navigator', 'navigator.launch.py', 'autostart:=false', 'use_sim_time:=true',
                        f'params_file:={SHARE}/launch/params.yaml')
    assert parameter('/bt_navigator', 'use_sim_time') == 'True'
    peer.await_state('/bt_navigator', 'unconfigured')
    launch.press_ctrl_c()
    launch.expect('process has finished cleanly')


@pytest.mark.parametrize('argument', ['tree', 'params_file'])
def test_missing_file_stops_the_launch(start: Processes, argument: str) -> None:
    launch = start.ros2('launch', 'bt_navigator', 'navigator.launch.py', f'{argument}:=/no/such/file')
    assert launch.wait() != 0
    assert f'{argument}: there is no file /no/such/file' in launch.output


def test_tree_with_a_declared_node_calls_an_rclpy_server(
        start: Processes, peer: Peer, tree: Callable[[str], Path], tmp_path: Path) -> None:
    server, nodes = SpinServer(peer, '/robot/spin'), tmp_path / 'nodes.yaml'
    nodes.write_text('Turn:\n  action: spin\n  type: nav2_msgs/action/Spin\n'
                     '  inputs: {angle: target_yaw}\n  result: {took: total_elapsed_time}\n')
    path = tree('<Sequence><Turn angle="{angle}" took="{took}"/>'
                '''<ScriptCondition code="took == 7 &amp;&amp; place == 'north dock'"/></Sequence>''')
    launch = start.ros2('launch', 'bt_navigator', 'run_tree.launch.py', f'tree:={path}', f'nodes:={nodes}',
                        "set:=angle=1.5 place='north dock'", 'namespace:=robot', 'rate:=20')
    goal = server.next_goal()
    assert goal.request == Spin.Goal(target_yaw=1.5)
    goal.execute()
    launch.expect('SUCCESS')
    assert launch.wait() == 0


def test_ctrl_c_halts_a_launched_tree(start: Processes, peer: Peer, tree: Callable[[str], Path]) -> None:
    server = SpinServer(peer, 'spin')
    launch = start.ros2('launch', 'bt_navigator', 'run_tree.launch.py', f'tree:={tree("<Spin/>")}')
    goal = server.next_goal()
    launch.press_ctrl_c()
    server.confirm_cancel(goal)
    launch.expect('HALTED')


def test_parameter_file_keeps_its_meaning_in_a_namespace(start: Processes, tmp_path: Path) -> None:
    params = tmp_path / 'params.yaml'
    params.write_text('/bt_navigator:\n  ros__parameters:\n'
                      f'    odom_topic: {"o" * 80}_$(env ROS_DISTRO)\n'
                      'bt_navigator_navigate_to_pose_rclcpp_node:\n  ros__parameters: {robot_base_frame: foot}\n')
    start.ros2('launch', 'bt_navigator', 'navigator.launch.py', f'params_file:={params}', 'namespace:=robot', 'autostart:=false')
    assert parameter('/robot/bt_navigator', 'odom_topic') == f'{"o" * 80}_{os.environ["ROS_DISTRO"]}'
    assert parameter('/robot/bt_navigator', 'robot_base_frame') == 'foot'


def test_bringup_says_which_navigator_a_launch_file_starts(start: Processes, tmp_path: Path) -> None:
    plain, composed = tmp_path / 'plain.launch.xml', tmp_path / 'composed.launch.xml'
    plain.write_text('<launch><node pkg="nav2_bt_navigator" exec="bt_navigator" output="screen"/></launch>')
    composed.write_text('<launch><node_container pkg="rclcpp_components" exec="component_container" name="nav2" namespace="">'
                        '<composable_node pkg="nav2_bt_navigator" plugin="nav2_bt_navigator::BtNavigator" name="stock"/>'
                        '</node_container></launch>')
    launch = start.ros2('launch', 'bt_navigator', 'nav2_bringup.launch.py', f'launch_file:={plain}')
    launch.expect('in place of nav2_bt_navigator')
    launch.expect('Started for')
    launch = start.ros2('launch', 'bt_navigator', 'nav2_bringup.launch.py', f'launch_file:={composed}')
    launch.expect('This navigator is not running')
    assert 'in place of' not in launch.output


def test_default_tree_is_nav2s_installed_file(start: Processes) -> None:
    if not has_resource('packages', 'nav2_bt_navigator'):
        pytest.skip('nav2_bt_navigator is not installed')
    start.ros2('launch', 'bt_navigator', 'navigator.launch.py', 'autostart:=false')
    stock = Path(get_package_share_directory('nav2_bt_navigator')).resolve() / 'behavior_trees'
    assert parameter('/bt_navigator', 'default_nav_to_pose_bt_xml') == f'{stock}/navigate_to_pose_w_replanning_and_recovery.xml'
