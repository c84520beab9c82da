"""Starts the navigator, beside Nav2 servers that something else starts."""

from bt_navigator_launch import Parameters, common_arguments, existing_file, node_options
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

TREE_PARAMETERS = {'tree': 'default_nav_to_pose_bt_xml', 'through_poses_tree': 'default_nav_through_poses_bt_xml'}


def navigator(context: LaunchContext) -> list[Action]:
    overrides: Parameters = {
        'autostart_node': IfCondition(LaunchConfiguration('autostart')).evaluate(context),
    }
    for argument, parameter in TREE_PARAMETERS.items():
        if tree := existing_file(context, argument):
            overrides[parameter] = str(tree)
    return [Node(**node_options(context, 'bt_navigator', overrides))]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([
        DeclareLaunchArgument('tree', default_value='', description='The default tree of navigate_to_pose'),
        DeclareLaunchArgument('through_poses_tree', default_value='',
                              description='The default tree of navigate_through_poses'),
        DeclareLaunchArgument('autostart', default_value='true',
                              description='Activate at once; false waits for a lifecycle manager'),
        *common_arguments(),
        OpaqueFunction(function=navigator),
    ])
