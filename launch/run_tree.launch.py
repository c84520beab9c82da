"""Ticks one tree until it ends."""

import shlex

from bt_navigator_launch import common_arguments, existing_file, node_options
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node


def runner(context: LaunchContext) -> list[Action]:
    tree = existing_file(context, 'tree')
    if tree is None:
        raise ValueError('tree: name the XML file to run')
    arguments = ['run', str(tree), '--wait=' + LaunchConfiguration('wait').perform(context)]
    if rate := LaunchConfiguration('rate').perform(context):
        arguments.append(f'--rate={rate}')
    if node_file := existing_file(context, 'nodes'):
        arguments.append(f'--nodes={node_file}')
    arguments += [f'--set={entry}' for entry in shlex.split(LaunchConfiguration('set').perform(context))]
    return [Node(arguments=arguments, **node_options(context, 'bt_runner', {}))]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([
        DeclareLaunchArgument('tree', description='The tree to run'),
        DeclareLaunchArgument('set', default_value='', description='Blackboard entries, such as "laps=3 dock=north"'),
        DeclareLaunchArgument('nodes', default_value='', description='A YAML file of declared nodes'),
        DeclareLaunchArgument('rate', default_value='', description='Ticks a second'),
        DeclareLaunchArgument('wait', default_value='60s', description="How long to wait for the tree's servers"),
        *common_arguments(),
        OpaqueFunction(function=runner),
    ])
