// The exported page: the widget's stage, playing scenes that are stored in the page.

import { Stage } from "./stage.js";
import { Decoder } from "./wire.js";

const SCENES_A_SECOND = 30;
const SHORTEST_RUN = 4; // seconds

const decoder = new Decoder();
const scenes = JSON.parse(document.getElementById("scenes").textContent).map((message) =>
  decoder.decode(message, Uint8Array.from(atob(message.buffer), (character) => character.charCodeAt(0))),
);
const last = scenes.length - 1;
const rest = scenes.findIndex((scene, k) => scene.rests || k === last);
const moments = scenes.map((scene, k) => scene.moment ?? k);
const pace = Math.min(SCENES_A_SECOND, scenes.length / SHORTEST_RUN);
let [position, stop, playing, speed, clock, nextTick] = [0, rest, false, 1, null, 0];

function go(to, play = playing) {
  position = Math.min(Math.max(to, 0), play ? stop : last);
  playing = play && position < stop;
  const at = Math.floor(position);
  stage.showState({ playing, speed, iteration: moments[at], end: moments[last] });
  if (stage.scene !== scenes[at]) stage.show(scenes[at], { keepTurn: true });
  cancelAnimationFrame(nextTick);
  if (playing) nextTick = requestAnimationFrame(tick);
  else clock = null;
}

function playFrom(start, until = start < rest ? rest : last) {
  stop = until;
  go(start, true);
}

function tick(now) {
  const seconds = Math.min((now - (clock ?? now)) / 1000, 0.1);
  clock = now;
  go(position + seconds * pace * speed);
}

function send(request) {
  const actions = {
    play: () => playFrom(position < last ? position : 0),
    pause: () => go(position, false),
    restart: () => playFrom(0, rest),
    step: () => go(Math.floor(position) + request.by, false),
    seek: () => go(moments.findLastIndex((moment) => moment <= request.iteration), false),
    speed: () => (speed = request.speed),
  };
  actions[request.type]?.();
}

const options = { height: scenes[0].height, hasTimeline: last > 0, formats: [], isLive: false, send };
const stage = new Stage(document.querySelector(".dw-view"), options);
go(0, true);
