// The plot: one dot for each function, its change against its value on side A.

const plot = {
  dots: [], // from left to right
  chosen: null
};

function roundStep(range) {
  const power = 10 ** Math.floor(Math.log10(range / 5));
  return power * [1, 2, 5, 10].find(factor => range / (power * factor) <= 8);
}

// A rise from zero has no percentage, and is drawn as a doubling of the smallest value.
function plotPoints(figure) {
  return filteredFunctions()
      .filter(fn => changeOf(fn, figure) !== null && (fn.a[figure.key] || fn.b[figure.key]))
      .map(fn => ({
             fn,
             decade: Math.log10(Math.max(fn.a[figure.key], 1)),
             percent: fn.a[figure.key] ? percentOf(fn, figure) : 100,
           }));
}

// Draws axes that hold the points, and returns the function that places one.
function drawAxes(pen, colour, points, figure) {
  const extreme = (pick, key, start) =>
      points.reduce((best, point) => pick(best, point[key]), start);
  const lastDecade = Math.ceil(extreme(Math.max, "decade", 1));
  const firstDecade = Math.floor(extreme(Math.min, "decade", lastDecade - 1));
  const lowest = extreme(Math.min, "percent", -0.5), highest = extreme(Math.max, "percent", 0.5);
  const step = roundStep(highest - lowest);
  const firstTick = Math.floor(lowest / step), lastTick = Math.ceil(highest / step);
  const {clientWidth, clientHeight} = pen.canvas;
  const left = 56, top = 10, width = clientWidth - 28 - left, height = clientHeight - 40 - top;
  const xOf = decade => left + width * (decade - firstDecade) / (lastDecade - firstDecade);
  const yOf = percent => top + height * (lastTick - percent / step) / (lastTick - firstTick);

  const line = (name, ...rectangle) => {
    pen.fillStyle = colour(name);
    pen.fillRect(...rectangle.map(Math.round));
  };
  const label = (text, x, y, textAlign) => {
    Object.assign(pen, {fillStyle: colour("faint"), font: "12px system-ui", textAlign});
    pen.fillText(text, x, y);
  };
  for (let decade = firstDecade; decade <= lastDecade; decade++) {
    line("rule", xOf(decade), top, 1, height);
    label(number(10 ** decade), xOf(decade), top + height + 16, "center");
  }
  for (let tick = firstTick; tick <= lastTick; tick++) {
    line(tick ? "rule" : "faint", left, yOf(tick * step), width, 1);
    label(`${signed(tick * step)}%`, left - 6, yOf(tick * step) + 4, "right");
  }
  label(`${figure.label} on side A`, left + width / 2, clientHeight - 4, "center");
  return ({fn, decade, percent}) => ({fn, x: xOf(decade), y: yOf(percent)});
}

function drawPlot() {
  const figure = currentFigure(), canvas = byId("plot"), pen = canvas.getContext("2d");
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas), colour = name => style.getPropertyValue(`--${name}`);
  fill(byId("plot-title"), `Change in ${figure.label}, by function`);

  const points = plotPoints(figure);
  plot.dots = points.map(drawAxes(pen, colour, points, figure)).sort((p, q) => p.x - q.x);
  pen.globalAlpha = 0.65;
  for (const dot of plot.dots) {
    pen.fillStyle = colour(trendOf(changeOf(dot.fn, figure), figure));
    pen.beginPath();
    pen.arc(dot.x, dot.y, plot.dots.length > 2000 ? 2 : 3.5, 0, 2 * Math.PI);
    pen.fill();
  }
  chooseDot(plot.dots.find(({fn}) => fn === plot.chosen?.fn));
}

function chooseDot(dot) {
  const figure = currentFigure(), ring = byId("plot-ring");
  plot.chosen = dot;
  ring.hidden = !dot;
  byId("plot").style.cursor = dot ? "pointer" : "";
  if (dot) {
    Object.assign(ring.style, {left: `${dot.x}px`, top: `${dot.y}px`});
    fill(
        byId("plot-caption"), changeText(dot.fn.a[figure.key], dot.fn.b[figure.key], figure), " ",
        code(nameOf(dot.fn)), ` in ${shortPath(dot.fn.file)}`);
  } else {
    fill(
        byId("plot-caption"),
        plot.dots.length ? "Blue is better in B and orange is worse. Click a dot, or use the " +
                "arrow keys and Enter." :
                           `None of the listed functions has any ${figure.label}.`);
  }
}

function dotNear(event) {
  let nearest = null, reach = 10;
  for (const dot of plot.dots) {
    const distance = Math.hypot(dot.x - event.offsetX, dot.y - event.offsetY);
    if (distance < reach) [nearest, reach] = [dot, distance];
  }
  return nearest;
}

// Left and right go through the dots by value, up and down by change. Each starts at its far end.
function stepThroughDots(key) {
  const isVertical = key === "ArrowUp" || key === "ArrowDown";
  const dots = isVertical ? [...plot.dots].sort((p, q) => p.y - q.y) : [...plot.dots];
  if (key === "ArrowUp" || key === "ArrowLeft") dots.reverse();
  chooseDot(dots[dots.indexOf(plot.chosen) + 1] ?? plot.chosen);
}

function setUpPlot() {
  const canvas = byId("plot"), open = dot => dot && visit(placeOf(dot.fn));
  canvas.onmousemove = event => {
    const dot = dotNear(event);
    if (dot !== plot.chosen) chooseDot(dot);
  };
  canvas.onclick = event => {
    open(dotNear(event));
  };
  canvas.onkeydown = event => {
    if (hasModifier(event) || (event.key !== "Enter" && !event.key.startsWith("Arrow"))) return;
    event.preventDefault();
    if (event.key === "Enter")
      open(plot.chosen);
    else
      stepThroughDots(event.key);
  };
  addEventListener("resize", drawPlot);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPlot);
}
