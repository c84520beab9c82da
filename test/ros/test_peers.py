"""A tree against rclpy publishers and servers, where RMWs differ."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import pytest
from peer import Peer, participant
from processes import Processes, eventually
from spin_server import SpinServer
from std_msgs.msg import UInt8MultiArray


@pytest.mark.parametrize('qos', ['reliable', 'best_effort'])
def test_guard_hears_a_message_with_a_byte_array(
        start: Processes, peer: Peer, tree: Callable[[str], Path], tmp_path: Path, qos: str) -> None:
    """From Lyrical on, an RMW may send such a message by a channel of its own."""
    server, nodes, bumpers = SpinServer(peer, 'spin'), tmp_path / 'nodes.yaml', UInt8MultiArray(data=[0, 0])
    nodes.write_text('ReadBumpers:\n  topic: bumpers\n  type: std_msgs/msg/UInt8MultiArray\n'
                     f'  outputs: {{rear: "data[1]"}}\n  qos: {qos}\n  wait: 60s\n')
    publisher = peer.create_publisher(UInt8MultiArray, 'bumpers', 10)
    peer.create_timer(0.05, lambda: publisher.publish(bumpers))
    path = tree('<ReactiveSequence><ReadBumpers rear="{rear}"/><ScriptCondition code="rear == 0"/><Spin/></ReactiveSequence>')
    run = start.ros2('run', 'bt_navigator', 'bt_navigator', 'run', str(path), '--nodes', str(nodes), '--wait', '60s')
    spin = server.next_goal()
    assert not spin.is_cancel_requested
    bumpers.data[1] = 1
    server.confirm_cancel(spin)
    run.expect('FAILURE')


def test_goal_fails_when_its_server_is_replaced_with_no_gap(start: Processes, peer: Peer, tree: Callable[[str], Path]) -> None:
    with participant() as context, closing(Peer(context, 'old')) as old:
        server = SpinServer(old, 'spin')
        run = start.ros2('run', 'bt_navigator', 'bt_navigator', 'run', str(tree('<Spin/>')), '--wait', '60s')
        server.next_goal()
        SpinServer(peer, 'spin')
        eventually(lambda: old.count_publishers('spin/_action/status') == 2, 'the successor to be discovered')
    run.expect('FAILURE')
