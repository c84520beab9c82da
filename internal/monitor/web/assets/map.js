// The robot on its map. Poses are [x, y, yaw], as package trace has them.

import { prepare } from "./canvas.js";

// A map that is larger than this, in metres, is shown around the robot's way unless the whole is asked for.
const MAX_WHOLE = 30;
const [MIN_SIDE, MARGIN] = [6, 1.5];
const MAX_TRAIL = 1200;
// The robot is on the first part of its path that is about as near as any, in metres.
const ON_PATH = 0.3;

export class MapView {
  #canvas;
  #changed;
  #whole = false;
  #picture = {};

  constructor(canvas, changed) {
    [this.#canvas, this.#changed] = [canvas, changed];
    canvas.addEventListener("click", () => {
      this.#whole = !this.#whole;
      changed();
    });
  }

  /** `trail` is the robot's way up to the moment shown. Any part of the scene may be missing. */
  draw({ map, robot, path = [], target }, trail, theme) {
    const { g, width, height } = prepare(this.#canvas);
    const recent = trail.slice(-MAX_TRAIL);
    const whole = map && (this.#whole || !robot || Math.max(map.width, map.height) <= MAX_WHOLE);
    const points = [...recent.map((step) => step.robot), ...path, robot, target].filter(Boolean);
    const { x, y, across, up } = whole ? boundsOf([...cornersOf(map), robot ?? map.origin], 0) : boundsOf(points, MARGIN);
    const scale = Math.min(width / across, height / up);
    const toScreen = (point) => [width / 2 + (point[0] - x) * scale, height / 2 - (point[1] - y) * scale];

    if (map) this.#drawGrid(g, map, toScreen(map.origin), scale, theme);
    g.lineWidth = 2;
    g.lineJoin = g.lineCap = "round";
    g.strokeStyle = theme.SUCCESS;
    g.beginPath();
    for (const { robot: pose, afterGap } of recent) g[afterGap ? "moveTo" : "lineTo"](...toScreen(pose));
    g.stroke();
    g.strokeStyle = theme.RUNNING;
    g.beginPath();
    for (const point of robot ? ahead(path, robot) : path) g.lineTo(...toScreen(point));
    g.stroke();
    const goal = target ?? path.at(-1);
    if (goal) drawGoal(g, toScreen(goal), theme);
    if (robot) drawRobot(g, toScreen(robot), robot[2], theme);
  }

  #drawGrid(g, map, origin, scale, theme) {
    const image = this.#imageOf(map, theme);
    g.save();
    g.translate(...origin);
    g.rotate(-map.origin[2]);
    g.scale(scale, -scale);
    g.fillStyle = theme.page;
    g.fillRect(0, 0, map.width, map.height);
    g.imageSmoothingEnabled = image?.width > map.width * scale * devicePixelRatio; // or thin walls would vanish
    g.imageSmoothingQuality = "high";
    if (image) g.drawImage(image, 0, 0, map.width, map.height);
    g.restore();
  }

  // The last picture stays until the next is decoded, so that a map that is being made does not flicker.
  #imageOf({ png }, theme) {
    const picture = this.#picture;
    if (picture.png !== png || picture.colour !== theme.wall) {
      const wanted = (this.#picture = { png, colour: theme.wall, image: picture.image });
      tinted(png, theme.wall).catch(() => null).then((image) => {
        wanted.image = image;
        this.#changed();
      });
    }
    return this.#picture.image;
  }
}

async function tinted(png, colour) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
  const g = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
  g.drawImage(bitmap, 0, 0);
  g.globalCompositeOperation = "source-in";
  g.fillStyle = colour;
  g.fillRect(0, 0, bitmap.width, bitmap.height);
  return g.canvas;
}

function cornersOf({ origin: [x, y, yaw], width, height }) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return [[0, 0], [width, 0], [0, height], [width, height]].map(([u, v]) => [x + u * cos - v * sin, y + u * sin + v * cos]);
}

function boundsOf(points, margin) {
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => [Math.min, Math.max].map((extreme) => extreme(...points.map((point) => point[axis]))));
  const side = (length) => (margin > 0 ? Math.max(length + 2 * margin, MIN_SIDE) : length);
  return { x: (left + right) / 2, y: (bottom + top) / 2, across: side(right - left), up: side(top - bottom) };
}

// A path is recorded only when it changes course, so the part that has been driven since is cut off here.
function ahead(path, [x, y]) {
  const feet = path.slice(1).map(([toX, toY], i) => {
    const [fromX, fromY] = path[i];
    const [dx, dy] = [toX - fromX, toY - fromY];
    const along = Math.min(Math.max(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy) || 0, 0), 1);
    const foot = [fromX + along * dx, fromY + along * dy];
    return { foot, distance: Math.hypot(foot[0] - x, foot[1] - y) };
  });
  const least = Math.min(...feet.map(({ distance }) => distance));
  let i = feet.findIndex(({ distance }) => distance <= least + ON_PATH);
  while (feet[i + 1]?.distance <= feet[i]?.distance) i++;
  return i < 0 ? path : [feet[i].foot, ...path.slice(i + 1)];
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
