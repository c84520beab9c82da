"""A simulated robot for Nav2's real servers to drive: wheels, odometry, a laser and the map of a corridor."""

import math
import os
import time

from geometry_msgs.msg import Quaternion, TransformStamped, Twist, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from peer import LATCHED, Peer
from rclpy import Context
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

WEST, EAST, SOUTH, NORTH = -2.0, 4.0, -1.2, 1.2
CELL = 0.05
BEAMS = 360


class Base(Peer):
    """It starts at the origin, facing east. It has no watchdog, so it drives until it is told to stop."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, 'base')
        self.x = self.y = self.yaw = 0.0
        self.command = Twist()

        self._stepped = time.monotonic()
        self._tf = self.create_publisher(TFMessage, 'tf', 10)
        self._odom = self.create_publisher(Odometry, 'odom', 10)
        self._scan = self.create_publisher(LaserScan, 'scan', 10)
        self._map = self.create_publisher(OccupancyGrid, 'map', LATCHED)
        self.end_corridor_at(EAST)
        self.create_publisher(TFMessage, 'tf_static', LATCHED).publish(TFMessage(transforms=[
            TransformStamped(header=Header(frame_id='map'), child_frame_id='odom'),
            TransformStamped(header=Header(frame_id='base_link'), child_frame_id='base_footprint'),
        ]))
        if os.environ['ROS_DISTRO'] in ('humble', 'jazzy'):
            self.create_subscription(Twist, 'cmd_vel', self._obey, 10)
        else:
            self.create_subscription(TwistStamped, 'cmd_vel', lambda stamped: self._obey(stamped.twist), 10)
        self.create_timer(0.04, self._step)
        self.create_timer(0.2, self._sweep)

    @property
    def moving(self) -> bool:
        return self.command != Twist()

    def distance_to(self, x: float, y: float) -> float:
        return math.hypot(self.x - x, self.y - y)

    def end_corridor_at(self, east: float) -> None:
        """Move the wall that is east of the robot, on the map and for the laser."""
        self._east = east
        self._map.publish(corridor(east))

    def _obey(self, command: Twist) -> None:
        self.command = command

    def _header(self, frame: str) -> Header:
        return Header(stamp=self.get_clock().now().to_msg(), frame_id=frame)

    def _step(self) -> None:
        now = time.monotonic()
        seconds, self._stepped = now - self._stepped, now
        self.x += self.command.linear.x * math.cos(self.yaw) * seconds
        self.y += self.command.linear.x * math.sin(self.yaw) * seconds
        self.yaw += self.command.angular.z * seconds

        tf = TransformStamped(header=self._header('odom'), child_frame_id='base_link')
        odom = Odometry(header=tf.header, child_frame_id='base_link')
        for place in (tf.transform.translation, odom.pose.pose.position):
            place.x, place.y = self.x, self.y
        tf.transform.rotation = odom.pose.pose.orientation = Quaternion(z=math.sin(self.yaw / 2), w=math.cos(self.yaw / 2))
        odom.twist.twist = self.command
        self._tf.publish(TFMessage(transforms=[tf]))
        self._odom.publish(odom)

    def _sweep(self) -> None:
        step = math.tau / BEAMS
        self._scan.publish(LaserScan(
            header=self._header('base_link'), angle_increment=step, angle_max=math.tau - step, range_max=10.0,
            ranges=[self._range(self.yaw + beam * step) for beam in range(BEAMS)]))

    def _range(self, heading: float) -> float:
        dx, dy = math.cos(heading), math.sin(heading)
        return min(((self._east if dx > 0 else WEST) - self.x) / dx if dx else math.inf,
                   ((NORTH if dy > 0 else SOUTH) - self.y) / dy if dy else math.inf)


def corridor(east: float) -> OccupancyGrid:
    grid = OccupancyGrid(header=Header(frame_id='map'))
    width, height = round((EAST - WEST) / CELL), round((NORTH - SOUTH) / CELL)
    grid.info.resolution, grid.info.width, grid.info.height = CELL, width, height
    grid.info.origin.position.x, grid.info.origin.position.y = WEST, SOUTH
    wall = round((east - WEST) / CELL) - 1
    grid.data = [100 if column in (0, wall, width - 1) or row in (0, height - 1) else 0
                 for row in range(height) for column in range(width)]
    return grid
