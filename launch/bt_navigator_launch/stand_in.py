"""Makes launch files that name nav2_bt_navigator start this navigator."""

import os
from pathlib import Path

from ament_index_python import get_package_share_directory, has_resource
from launch import Action, LaunchContext
from launch.actions import SetEnvironmentVariable, SetLaunchConfiguration
from launch_ros.substitutions import ExecutableInPackage

from .scratch import scratch_folder

STOCK_PACKAGE = 'nav2_bt_navigator'


def stand_in_for_nav2(context: LaunchContext, package: str = 'bt_navigator',
                      executable: str = 'bt_navigator') -> list[Action]:
    """Return actions after which Nav2's navigator resolves to another executable, for the rest of the launch.

    They put an install prefix first in AMENT_PREFIX_PATH, which holds that executable under Nav2's name.
    Nav2's share folder stays, since parameter files name the trees in it. Composition is switched off,
    because a container would load the C++ component.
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
    return [
        SetEnvironmentVariable('AMENT_PREFIX_PATH', f'{prefix}{os.pathsep}{os.environ["AMENT_PREFIX_PATH"]}'),
        SetLaunchConfiguration('use_composition', 'False'),
    ]
