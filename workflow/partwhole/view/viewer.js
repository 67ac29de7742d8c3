// Draws two sets of points, each six signed bytes: a position and a normal. It needs no WebGL.
for (const canvas of document.querySelectorAll("canvas")) {
  const decode = (text) => Int8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const layers = [
    { points: decode(canvas.dataset.model), colour: [196, 196, 200], lift: 0 },
    { points: decode(canvas.dataset.scan), colour: [70, 140, 225], lift: 5 }, // shows where the two coincide
  ];
  const size = canvas.width, context = canvas.getContext("2d");
  let reach = 1, turn = 0.5, tilt = 0.3;
  for (const { points: p } of layers) {
    for (let i = 0; i < p.length; i += 6) reach = Math.max(reach, Math.hypot(p[i], p[i + 1], p[i + 2]));
  }
  const scale = (size / 2 - 4) / reach;

  const draw = () => {
    const image = context.createImageData(size, size), nearest = new Float32Array(size * size).fill(-Infinity);
    const [c, s, C, S] = [Math.cos(turn), Math.sin(turn), Math.cos(tilt), Math.sin(tilt)];
    for (const { points: p, colour, lift } of layers) {
      const depth = (i) => S * p[i + 1] + C * (c * p[i + 2] - s * p[i]);
      for (let i = 0; i < p.length; i += 6) {
        const x = Math.round(size / 2 + scale * (c * p[i] + s * p[i + 2]));
        const y = Math.round(size / 2 - scale * (C * p[i + 1] - S * (c * p[i + 2] - s * p[i])));
        const z = depth(i) + lift, shade = 0.35 + (0.65 * Math.abs(depth(i + 3))) / 127;
        for (let dy = -2; dy <= 2; dy++) {
          for (let dx = -2; dx <= 2; dx++) {
            const pixel = (y + dy) * size + x + dx, height = z - (dx * dx + dy * dy) / 2;
            if (dx * dx + dy * dy > 5 || height <= nearest[pixel]) continue;
            nearest[pixel] = height;
            for (let k = 0; k < 3; k++) image.data[4 * pixel + k] = shade * colour[k];
            image.data[4 * pixel + 3] = 255;
          }
        }
      }
    }
    context.putImageData(image, 0, 0);
  };
  const move = (right, down) => {
    turn += right / 50;
    tilt += down / 50;
    draw();
  };
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  canvas.addEventListener("pointermove", (event) => event.buttons && move(event.movementX, event.movementY));
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] }[event.key];
    if (step) event.preventDefault(), move(...step);
  });
  draw();
}
