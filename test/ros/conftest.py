"""Fixtures of the tests against a real ROS 2 install. Start them with `make test-ros`."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import pytest
from base import Base
from peer import Peer, participant
from processes import Processes, ros2
from rclpy import Context


def pytest_sessionstart() -> None:
    if 'TRANSPORT' not in os.environ:
        pytest.exit('these tests drive robots: start them with `make test-ros`, which isolates them', 2)


def start_zenoh_router(processes: Processes) -> None:
    """Start a router on a free loopback port, and make later nodes use it: a robot's own may hold the usual port."""
    with socket.create_server(('127.0.0.1', 0)) as free:
        endpoints = f'["tcp/127.0.0.1:{free.getsockname()[1]}"]'
    os.environ['ZENOH_CONFIG_OVERRIDE'] = f'listen/endpoints={endpoints}'
    processes.ros2('run', 'rmw_zenoh_cpp', 'rmw_zenohd').expect('Started Zenoh router')
    os.environ['ZENOH_CONFIG_OVERRIDE'] = f'connect/endpoints={endpoints}'


@pytest.fixture(scope='session', autouse=True)
def graph(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Keep logs out of ~/.ros, and leave no ros2 daemon or router behind."""
    home = tmp_path_factory.mktemp('ros_home')
    os.environ['ROS_HOME'] = str(home)
    with closing(Processes(home)) as processes:
        if os.environ['RMW_IMPLEMENTATION'] == 'rmw_zenoh_cpp':
            start_zenoh_router(processes)
        ros2('daemon', 'start')
        yield
        ros2('daemon', 'stop')


@pytest.fixture
def start(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Processes]:
    monkeypatch.setenv('ROS_HOME', str(tmp_path / 'ros_home'))  # or the goals that one test leaves would hold up the next
    with closing(Processes(tmp_path)) as processes:
        yield processes


@pytest.fixture
def context() -> Iterator[Context]:
    """The peer and the base share it, so a navigator that has answered the one also hears the other.

    A new Fast DDS process can overlook a participant for 3 s.
    """
    with participant() as shared:
        yield shared


@pytest.fixture
def peer(context: Context) -> Iterator[Peer]:
    with closing(Peer(context)) as node:
        yield node


@pytest.fixture
def base(context: Context) -> Iterator[Base]:
    with closing(Base(context)) as robot:
        yield robot


@pytest.fixture
def tree(tmp_path: Path) -> Callable[[str], Path]:
    """Return a function that writes a tree file around some nodes."""
    def write(body: str) -> Path:
        path = tmp_path / f'tree {len(list(tmp_path.glob("*.xml")))}.xml'
        path.write_text(f'<root BTCPP_format="4"><BehaviorTree ID="Main">{body}</BehaviorTree></root>')
        return path
    return write
