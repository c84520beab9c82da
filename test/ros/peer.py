"""An rclpy node for tests to talk through."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import rclpy
from lifecycle_msgs.srv import GetState
from processes import eventually
from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.task import Future

Message = TypeVar('Message')

LATCHED = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)


@contextmanager
def participant() -> Iterator[rclpy.Context]:
    """Return a context, which is one participant to DDS: a process discovers its nodes together."""
    context = rclpy.Context()
    context.init()
    try:
        yield context
    finally:
        context.shutdown()


def final_status(goal: ClientGoalHandle) -> int:
    """Wait for a goal to end."""
    return eventually(goal.get_result_async().result, 'the result').status


class Peer(Node):
    """A node that spins in a thread of its own."""

    def __init__(self, context: rclpy.Context, name: str = 'test_peer') -> None:
        super().__init__(name, context=context)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._spin)
        self._thread.start()

    def _spin(self) -> None:
        executor = SingleThreadedExecutor(context=self.context)
        executor.add_node(self)
        while not self._closing.is_set():
            executor.spin_once(timeout_sec=0.1)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        # destroy_node would leave them in the graph, deaf, to take the next test's goals.
        for action in list(self.waitables):
            action.destroy()
        self.destroy_node()

    def record(self, message_type: type[Message], topic: str, qos: QoSProfile | int = 1000) -> list[Message]:
        """Return a list that grows with the messages of a topic."""
        messages: list[Message] = []
        self.create_subscription(message_type, topic, messages.append, qos)
        return messages

    def await_state(self, node: str, label: str) -> None:
        """Wait until a lifecycle node is in a state."""
        client = self.create_client(GetState, f'{node}/get_state')
        asked: list[Future] = []

        def reached() -> bool:
            if client.service_is_ready():
                asked.append(client.call_async(GetState.Request()))
            return any(reply.done() and reply.result().current_state.label == label for reply in asked)

        eventually(reached, f'{node} to be {label}')

    def offer_goal(self, action_type: type, name: str, goal: object) -> ClientGoalHandle:
        """Send a goal that may be rejected."""
        client = ActionClient(self, action_type, name)
        eventually(client.server_is_ready, name)
        return eventually(client.send_goal_async(goal).result, f'{name} to acknowledge')

    def send_goal(self, action_type: type, name: str, goal: object) -> ClientGoalHandle:
        handle = self.offer_goal(action_type, name, goal)
        assert handle.accepted
        return handle
