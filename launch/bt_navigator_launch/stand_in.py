"""Makes launch files that name nav2_bt_navigator start this navigator."""

import os
from pathlib import Path

from ament_index_python import get_package_share_directory, has_resource
from launch import Action, LaunchContext
from launch.actions import RegisterEventHandler, SetEnvironmentVariable, SetLaunchConfiguration
from launch.event_handlers import OnExecutionComplete, OnProcessStart
from launch.events import ExecutionComplete
from launch.events.process import ProcessStarted
from launch.logging import get_logger
from launch.substitutions import TextSubstitution
from launch_ros.actions import LoadComposableNodes
from launch_ros.substitutions import ExecutableInPackage

from .scratch import scratch_folder

STOCK_PACKAGE = 'nav2_bt_navigator'


def stand_in_for_nav2(context: LaunchContext, package: str = 'bt_navigator',
                      executable: str = 'bt_navigator') -> list[Action]:
    """Return actions after which Nav2's navigator resolves to another executable, for the rest of the launch.

    They put an install prefix first in AMENT_PREFIX_PATH, which holds that executable under Nav2's name.
    Nav2's share folder stays, since parameter files name the trees in it. Composition is switched off,
    because a container would load the C++ component. The log says which of the two navigators starts.
    """
    prefix = scratch_folder(context)
    marker = prefix / 'share/ament_index/resource_index/packages' / STOCK_PACKAGE
    marker.parent.mkdir(parents=True)
    marker.touch()
    program = prefix / 'lib' / STOCK_PACKAGE / 'bt_navigator'
    program.parent.mkdir(parents=True)
    program.symlink_to(ExecutableInPackage(package=package, executable=executable).perform(context))
    if has_resource('packages', STOCK_PACKAGE):
        (prefix / 'share' / STOCK_PACKAGE).symlink_to(Path(get_package_share_directory(STOCK_PACKAGE)))

    def report_start(event: ProcessStarted, _: LaunchContext) -> None:
        if str(program) in event.cmd:
            get_logger('bt_navigator').info(f'Started {package}/{executable} in place of {STOCK_PACKAGE}')

    return [
        RegisterEventHandler(OnProcessStart(on_start=report_start)),
        RegisterEventHandler(OnExecutionComplete(target_action=_composes_stock_navigator, on_completion=_report_composition)),
        SetEnvironmentVariable('AMENT_PREFIX_PATH', f'{prefix}{os.pathsep}{os.environ["AMENT_PREFIX_PATH"]}'),
        SetLaunchConfiguration('use_composition', 'False'),
    ]


def _composes_stock_navigator(action: Action) -> bool:
    """Tell whether an action is certain to load Nav2's navigator: by its plain name, and with no condition of its own."""
    if not isinstance(action, LoadComposableNodes):
        return False
    # launch_ros has no public way to ask what an action loads.
    nodes = getattr(action, '_LoadComposableNodes__composable_node_descriptions', [])
    return any(isinstance(part, TextSubstitution) and part.text == STOCK_PACKAGE
               for node in nodes if node.condition() is None for part in node.package)


def _report_composition(event: ExecutionComplete, context: LaunchContext) -> None:
    get_logger('bt_navigator').error(
        "This navigator is not running: the launch file loads Nav2's into a container, whatever use_composition says. "
        f'Replace the ComposableNode of {STOCK_PACKAGE} with a Node.')
