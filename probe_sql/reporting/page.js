const specs = JSON.parse(document.getElementById("specs").textContent);

async function draw(figure) {
  const name = figure.dataset.chart;
  const spec = { ...specs[name], width: "container", autosize: { type: "fit-x", contains: "padding" } };
  const { view } = await vegaEmbed(figure.querySelector(".chart"), spec, { actions: false, renderer: "svg" });
  for (const button of figure.querySelectorAll("[data-save]")) {
    button.addEventListener("click", async () => {
      const kind = button.dataset.save;
      const link = document.createElement("a");
      link.href = await view.toImageURL(kind, kind === "png" ? 3 : 1);
      link.download = `${name}.${kind}`;
      link.click();
    });
  }
  return { view, parameters: (spec.params ?? []).map((parameter) => parameter.name) };
}

const charts = await Promise.all([...document.querySelectorAll("[data-chart]")].map(draw));

// A control's id is the name of the charts' parameter that it sets.
for (const control of document.querySelectorAll("input, select")) {
  const apply = () => {
    document.querySelector(`output[for=${control.id}]`)?.replaceChildren(control.value);
    for (const { view, parameters } of charts) {
      if (parameters.includes(control.id)) view.signal(control.id, Number(control.value)).runAsync();
    }
  };
  control.addEventListener("input", apply);
  apply();
}
document.body.dataset.ready = "true";
