"""Short C++ programs, each of which joins the graph and sends a goal before discovery has settled."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from peer import Peer
from processes import PATIENCE, Processes

CLIENTS = int(os.environ.get('FRESH_CLIENTS', '200'))


@pytest.mark.usefixtures('base')
def test_every_fresh_client_gets_its_acknowledgement_and_result(
        start: Processes, peer: Peer, tree: Callable[[str], Path]) -> None:
    path = tree('<AlwaysSuccess/>')
    start.ros2('launch', 'bt_navigator', 'navigator.launch.py', f'tree:={path}', f'through_poses_tree:={path}')
    peer.await_state('/bt_navigator', 'active')
    for number in range(1, CLIENTS + 1):
        client = subprocess.run(os.environ['FRESH_CLIENT'], capture_output=True, text=True, timeout=PATIENCE, check=True)
        assert client.stdout == 'succeeded\n', f'client {number} of {CLIENTS}: {client.stdout}{client.stderr}'
