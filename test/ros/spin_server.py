"""An rclpy action server whose goals run until a test ends them."""

from nav2_msgs.action import Spin
from peer import Peer
from processes import eventually
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle


class SpinServer:
    def __init__(self, peer: Peer, name: str) -> None:
        self.waiting: list[ServerGoalHandle] = []
        ActionServer(peer, Spin, name, self._conclude, handle_accepted_callback=self.waiting.append,
                     cancel_callback=lambda _: CancelResponse.ACCEPT)

    def next_goal(self) -> ServerGoalHandle:
        """Wait for a goal. Its execute method ends it: canceled if that was asked for, else succeeded."""
        eventually(lambda: self.waiting, 'a spin goal')
        return self.waiting.pop(0)

    def confirm_cancel(self, goal: ServerGoalHandle) -> None:
        eventually(lambda: goal.is_cancel_requested, 'the spin goal to be canceled')
        goal.execute()

    @staticmethod
    def _conclude(goal: ServerGoalHandle) -> Spin.Result:
        if goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.succeed()
        result = Spin.Result()
        result.total_elapsed_time.sec = 7
        return result
