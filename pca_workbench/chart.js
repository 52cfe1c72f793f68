// Draws a Plotly figure, and updates it in place. Streamlit's own chart is rebuilt on every
// change, which takes several times as long and loses the zoom.

const CAMERA = "M3 6h4l2-3h6l2 3h4v14H3z M12 9a4 4 0 1 0 0 8a4 4 0 1 0 0-8z";
const CORNERS = "M3 9V3h6v2H5v4z M15 3h6v6h-2V5h-4z M21 15v6h-6v-2h4v-4z M3 15h2v4h4v2H3z";
const icon = (shape) => ({ svg: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="#808891">${shape}</svg>` });

function loaded(address) {
  window.plotlyLoaded ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    document.head.append(Object.assign(script, { src: address, onload: resolve, onerror: reject }));
  });
  return window.plotlyLoaded;
}

function save(plot, format) {
  const { image, paper } = plot.given;
  const scale = format === "png" ? image.scale : 1;
  const layout = { ...plot.layout, ...paper, sliders: [] };
  Plotly.downloadImage({ data: plot.data, layout }, { ...image, format, scale });
}

function toolbar(plot) {
  const { words } = plot.given;
  const button = (title, shape, click) => ({ name: title, title, icon: icon(shape), click });
  const fill = () => (document.fullscreenElement ? document.exitFullscreen() : plot.requestFullscreen());
  return {
    ...plot.given.toolbar,
    responsive: false,
    locale: "xx",
    locales: { xx: { dictionary: words } },
    modeBarButtonsToRemove: ["toImage", "zoomIn2d", "zoomOut2d", "autoScale2d", "resetCameraLastSave3d",
      ...(plot.given.picking === "area" ? [] : ["lasso2d", "select2d"])],
    modeBarButtonsToAdd: [
      button(words.PNG, `<path fill-rule="evenodd" d="${CAMERA}"/>`, () => save(plot, "png")),
      button(words.SVG, `<text y="17" textLength="24" font-size="13" font-weight="bold">SVG</text>`, () => save(plot, "svg")),
      button(words.Fill, `<path d="${CORNERS}"/>`, fill),
    ],
  };
}

async function draw(plot) {
  const { data, layout, frames } = JSON.parse(plot.given.figure);
  const { color, fontFamily } = getComputedStyle(plot);
  const page = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
  const places = JSON.stringify([data[0]?.x, data[0]?.y]);
  if (places === plot.places && layout.dragmode) {
    // Only the highlight or the colours changed, so the zoom and the tool stay.
    layout.dragmode = plot.layout.dragmode;
    for (const axis of ["xaxis", "yaxis"]) {
      if (plot.layout[axis].autorange === false) layout[axis].range = plot.layout[axis].range;
    }
  }
  Object.assign(plot, { places, colour: color, drawnWidth: plot.clientWidth });
  Object.assign(layout, {
    width: plot.clientWidth,
    height: plot.clientHeight,
    paper_bgcolor: page,
    plot_bgcolor: page,
    font: { ...layout.font, color, family: fontFamily },
  });
  // Plotly starts afresh whenever it is given a toolbar, so that happens only for a new language.
  const config = plot.language === plot.given.words.PNG ? undefined : toolbar(plot);
  plot.language = plot.given.words.PNG;
  await Plotly.react(plot, { data, layout, frames, config });
  if (config) listen(plot);
}

function listen(plot) {
  plot.removeAllListeners("plotly_click");
  plot.removeAllListeners("plotly_selected");
  plot.on("plotly_click", ({ points: [{ customdata }] }) => {
    if (plot.given.picking && Number.isInteger(customdata)) plot.send({ row: customdata });
  });
  plot.on("plotly_selected", (event) => {
    const { x, y } = event?.lassoPoints ?? event?.range ?? {};
    if (event?.lassoPoints) plot.send({ x, y });
    else if (x) plot.send({ x: [x[0], x[0], x[1], x[1]], y: [y[0], y[1], y[1], y[0]] });
  });
}

function watch(plot) {
  const refresh = () => {
    const changed = plot.clientWidth !== plot.drawnWidth || getComputedStyle(plot).color !== plot.colour;
    if (changed && plot.clientWidth) draw(plot);
  };
  plot.watchers = [new ResizeObserver(refresh), new MutationObserver(refresh)];
  plot.watchers[0].observe(plot);
  plot.watchers[1].observe(document.querySelector(".stApp"), { attributeFilter: ["class"] });
}

export default function ({ data, parentElement, setTriggerValue }) {
  // Streamlit renews the markup on each update, so the plot and its WebGL context are kept here.
  const plots = (window.plots ??= new Map()), fresh = parentElement.querySelector(".chart");
  const plot = plots.get(data.key) ?? fresh;
  if (plot !== fresh) fresh.replaceWith(plot);
  plots.set(data.key, plot);
  const unchanged = plot.given?.figure === data.figure;
  Object.assign(plot, { given: data, send: (picked) => setTriggerValue("picked", picked) });
  plot.style.height = `${data.height}px`;
  for (const button of parentElement.querySelectorAll(".chart-downloads button")) {
    Object.assign(button, { hidden: !data.buttons, textContent: data.words[button.value] });
    button.onclick = () => save(plot, button.value.toLowerCase());
  }
  if (!unchanged) {
    plot.ariaBusy = true;
    loaded(data.library).then(async () => {
      if (!plot.isConnected) return (plot.given = null);
      await draw(plot);
      if (!plot.watchers) watch(plot);
      plot.ariaBusy = false;
    });
  }
  return () => setTimeout(() => {
    if (plot.isConnected || plots.get(data.key) !== plot) return;
    plots.delete(data.key);
    plot.watchers?.forEach((watcher) => watcher.disconnect());
    window.Plotly?.purge(plot);
  }, 1000);
}
