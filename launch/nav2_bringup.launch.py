"""Runs nav2_bringup's own launch files, or yours, with this navigator in place of Nav2's.

Other arguments, such as map, params_file and use_sim_time, are passed on.
"""

from pathlib import Path

from ament_index_python import get_package_share_directory
from bt_navigator_launch import existing_file, stand_in_for_nav2
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, LogInfo, OpaqueFunction
from launch.launch_description_sources import AnyLaunchDescriptionSource


def stock_launch_file(given: dict[str, str]) -> Path:
    name = 'bringup_launch.py' if 'map' in given else 'navigation_launch.py'
    return Path(get_package_share_directory('nav2_bringup'), 'launch', name)


def bringup(context: LaunchContext) -> list[Action]:
    given = {name: value for name, value in context.launch_configurations.items()
             if isinstance(value, str) and name != 'use_composition'}
    launch_file = existing_file(context, 'launch_file')
    if launch_file is None:
        if given.get('slam', '').lower() in ('true', '1'):
            given.setdefault('map', '')  # Humble asks for one even then
        launch_file = stock_launch_file(given)
    return [
        LogInfo(msg=f'Running {launch_file} with use_composition:=False'),
        *stand_in_for_nav2(context),
        IncludeLaunchDescription(AnyLaunchDescriptionSource(str(launch_file)), launch_arguments=given.items()),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([
        DeclareLaunchArgument('launch_file', default_value='', description=(
            "A launch file that starts Nav2. Empty means nav2_bringup's bringup_launch.py "
            'if map or slam is given, and otherwise its navigation_launch.py')),
        OpaqueFunction(function=bringup),
    ])
