"""What bt_navigator's launch files share, and yours may use."""

from .arguments import Parameters, common_arguments, existing_file, node_options
from .stand_in import stand_in_for_nav2

__all__ = ['Parameters', 'common_arguments', 'existing_file', 'node_options', 'stand_in_for_nav2']
