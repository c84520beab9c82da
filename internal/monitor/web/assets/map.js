// The robot on its map.

import { prepare } from "./canvas.js";

const OCCUPIED = 50;

/** The scene's `map`, `robot`, `path` and `goal` are as package web sends them. */
export function drawMap(canvas, { map, robot, path, goal }, theme) {
  canvas.style.aspectRatio = map.width / map.height;
  const { g, width, height } = prepare(canvas);
  const cell = Math.min(width / map.width, height / map.height);
  const [left, bottom] = [(width - map.width * cell) / 2, (height + map.height * cell) / 2];
  const scale = cell / map.resolution;
  const toScreen = ({ x, y }) => [left + (x - map.origin.x) * scale, bottom - (y - map.origin.y) * scale];

  g.save();
  g.translate(left, bottom);
  g.scale(cell, -cell);
  g.fillStyle = theme.page;
  g.fillRect(0, 0, map.width, map.height);
  g.fillStyle = theme.wall;
  g.fill((map.walls ??= traceWalls(map)));
  g.restore();

  g.lineWidth = 2;
  g.lineJoin = g.lineCap = "round";
  g.strokeStyle = theme.RUNNING;
  g.beginPath();
  for (const point of path ?? []) g.lineTo(...toScreen(point));
  g.stroke();
  if (goal) drawGoal(g, toScreen(goal), theme);
  if (robot) drawRobot(g, toScreen(robot), robot.yaw, theme);
}

// One rectangle for each stretch of occupied cells in a row.
function traceWalls({ width, height, cells }) {
  const walls = new Path2D();
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const start = x;
      while (x < width && cells[y * width + x] >= OCCUPIED) x++;
      if (x > start) walls.rect(start, y, x - start, 1);
    }
  }
  return walls;
}

function drawGoal(g, [x, y], theme) {
  g.strokeStyle = g.fillStyle = theme.accent;
  g.stroke(circle(x, y, 6));
  g.fill(circle(x, y, 2));
}

function drawRobot(g, [x, y], yaw, theme) {
  g.translate(x, y);
  g.rotate(-yaw);
  g.fillStyle = theme.RUNNING;
  g.globalAlpha = 0.25;
  g.fill(circle(0, 0, 12));
  g.globalAlpha = 1;
  g.fill(circle(0, 0, 8));
  g.fillStyle = theme.page;
  g.fill(new Path2D("M5.5 0-3.5-4-1.5 0-3.5 4Z"));
}

function circle(x, y, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
