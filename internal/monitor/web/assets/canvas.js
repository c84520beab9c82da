// What the three canvases share: the theme's colours, and sharp drawing at any pixel density.

const NAMES = ["page", "panel", "card", "line", "edge", "text", "muted", "wall", "accent", "RUNNING", "SUCCESS", "FAILURE", "IDLE", "sans", "gutter"];

/** Returns the style sheet's variables, as they are now. */
export function readTheme() {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(NAMES.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

/** Applies the theme that was last chosen with the button, or else the system's, and calls `changed` each time. */
export function followTheme(button, changed) {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const { classList } = document.documentElement;
  let chosen = remembered((storage) => storage.getItem("theme"));
  const apply = () => {
    classList.toggle("dark", chosen ? chosen === "dark" : prefersDark.matches);
    changed();
  };
  prefersDark.addEventListener("change", apply);
  button.addEventListener("click", () => {
    chosen = classList.contains("dark") ? "light" : "dark";
    remembered((storage) => storage.setItem("theme", chosen));
    apply();
  });
  apply();
}

function remembered(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // the browser is set to store nothing
  }
}

/** Clears a canvas, and returns a context that draws in CSS pixels. */
export function prepare(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [pixelsWide, pixelsHigh] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== pixelsWide || canvas.height !== pixelsHigh) {
    Object.assign(canvas, { width: pixelsWide, height: pixelsHigh });
  }
  const g = canvas.getContext("2d");
  g.reset();
  g.scale(devicePixelRatio, devicePixelRatio);
  g.textBaseline = "middle";
  return { g, width, height };
}

/** Shortens a text to a width, in the context's font. */
export function elide(g, text, width) {
  if (g.measureText(text).width <= width) return text;
  const characters = [...text].slice(0, 80);
  while (characters.length > 0 && g.measureText(`${characters.join("")}…`).width > width) characters.pop();
  return `${characters.join("")}…`;
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
