"""Launch arguments, and the options of a Node action that they become."""

import math
import re
from pathlib import Path
from typing import Optional, TypedDict, Union

import yaml
from launch import LaunchContext
from launch.actions import DeclareLaunchArgument
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.descriptions import ParameterFile

from .scratch import scratch_folder

Parameters = dict[str, Union[str, bool]]


class NodeOptions(TypedDict):
    """Keyword arguments of launch_ros.actions.Node."""

    package: str
    executable: str
    name: str
    namespace: Optional[str]
    parameters: list[Union[ParameterFile, Parameters]]
    remappings: list[tuple[str, str]]
    ros_arguments: list[str]
    output: str


def common_arguments() -> list[DeclareLaunchArgument]:
    """Declare the arguments that node_options reads."""
    return [
        DeclareLaunchArgument('params_file', default_value='', description='A parameter file, such as nav2_params.yaml'),
        DeclareLaunchArgument('namespace', default_value='', description='The namespace of the node, and of tf'),
        DeclareLaunchArgument('use_sim_time', default_value='false', description='Follow /clock'),
        DeclareLaunchArgument('log_level', default_value='info', description='debug, info, warn, error or fatal'),
    ]


def existing_file(context: LaunchContext, argument: str) -> Optional[Path]:
    """Return the file that an argument names, or None if it is empty.

    A missing file stops the launch, where launch_ros would start the robot on default parameters.
    """
    text = LaunchConfiguration(argument).perform(context)
    if not text:
        return None
    path = Path(text).expanduser().absolute()
    if not path.is_file():
        raise FileNotFoundError(f'{argument}: there is no file {path}')
    return path


def node_options(context: LaunchContext, name: str, overrides: Parameters) -> NodeOptions:
    """Describe a bt_navigator process. The overrides and use_sim_time win over the parameter file."""
    parameters: list[Union[ParameterFile, Parameters]] = []
    if params_file := existing_file(context, 'params_file'):
        parameters.append(ParameterFile(_for_any_namespace(context, params_file, name), allow_substs=True))
    parameters.append({'use_sim_time': IfCondition(LaunchConfiguration('use_sim_time')).evaluate(context), **overrides})
    return NodeOptions(
        package='bt_navigator',
        executable='bt_navigator',
        name=name,
        namespace=LaunchConfiguration('namespace').perform(context) or None,
        parameters=parameters,
        remappings=[('/tf', 'tf'), ('/tf_static', 'tf_static')],  # as nav2_bringup does
        ros_arguments=['--log-level', LaunchConfiguration('log_level').perform(context)],
        output='screen',
    )


def _for_any_namespace(context: LaunchContext, params_file: Path, name: str) -> Path:
    """Copy a parameter file so that its section `name` applies in any namespace, as under nav2_bringup."""
    with params_file.open('rb') as stream:
        document = yaml.compose(stream)  # nodes, not values: every scalar stays as it is written
    if not isinstance(document, yaml.MappingNode):
        raise ValueError(f'params_file: {params_file} has no sections of parameters')
    for key, _ in document.value:
        if section := re.fullmatch(rf'/?({name}(_\w+_rclcpp_node)?)', key.value):  # with Nav2's helper nodes
            key.value = f'/**/{section[1]}'
    copy = scratch_folder(context) / params_file.name
    # A line break inside a substitution would end the launch.
    copy.write_text(yaml.serialize(document, allow_unicode=True, width=math.inf), encoding='utf-8')
    return copy
