"""Folders that last as long as a launch."""

from pathlib import Path
from tempfile import TemporaryDirectory

from launch import LaunchContext
from launch.event_handlers import OnShutdown


def scratch_folder(context: LaunchContext) -> Path:
    """Make a folder that is removed when the launch shuts down."""
    folder = TemporaryDirectory(prefix='bt_navigator_')
    context.register_event_handler(OnShutdown(on_shutdown=lambda event, context: folder.cleanup()))
    return Path(folder.name)
