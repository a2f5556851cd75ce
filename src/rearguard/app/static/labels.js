// On a small screen the map's labels are enlarged so that they can be read, and then some no longer fit.

const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function enlarged({ x, y, width, height }, factor) {
  const more = (factor - 1) / 2;
  return { x: x - width * more, y: y - height * more, width: width * factor, height: height * factor };
}

// Hides each label that its enlarging has brought onto a unit or another label. Zooming in brings it back.
// A label with a second line tells of a withdrawal, so it is placed first and may touch a unit.
export function thinLabels(drawing, factor) {
  const all = (selector) => [...drawing.querySelectorAll(selector)].map((shape) => ({ shape, box: shape.getBBox() }));
  const tells = ({ shape }) => shape.querySelectorAll("text").length > 1;
  const [labels, units, shown] = [all(".label").sort((a, b) => tells(b) - tells(a)), all(".unit"), []];
  for (const label of labels) {
    const box = enlarged(label.box, factor);
    const onUnit = !tells(label) && units.some((unit) => meet(box, unit.box) && !meet(label.box, unit.box));
    const fits = factor === 1 || !(onUnit || shown.some((other) => meet(box, other)));
    label.shape.style.visibility = fits ? "" : "hidden";
    if (fits) shown.push(box);
  }
}
