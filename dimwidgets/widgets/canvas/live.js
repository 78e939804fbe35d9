// @ts-check
// The widget: a stage for each output, all on one feed.

/** @import { Model } from "./types.js" */

import { Feed } from "./feed.js";
import { onControlTouched, switchControls } from "./shelves.js";
import { Stage } from "./stage.js";
import { Decoder } from "./wire.js";

/** @param {Feed} feed @param {Model} model @param {HTMLElement} output */
function mount(feed, model, output) {
  const [height, formats, hasTimeline] = ["height", "formats", "has_timeline"].map((name) => model.get(name));
  output.classList.add("dw-canvas");
  const stage = new Stage(output, { height, formats, hasTimeline, isLive: true, send: feed.send.bind(feed) });
  const showPreview = () => {
    const { buffer, ...preview } = model.get("preview");
    if (!feed.scene && preview.scene) stage.show(new Decoder().decode(structuredClone(preview), buffer), {});
  };
  const sight = new IntersectionObserver((entries) => {
    switchControls(output, Boolean(feed.connection.outage));
    feed.see(stage, entries[entries.length - 1].isIntersecting);
  });
  model.on("change:preview", showPreview);
  model.on("comm_live_update", () => feed.connection.inspect(output));
  onControlTouched(output, () => feed.expectAnswer(), stage.listening.signal);
  sight.observe(stage.columns);
  feed.add(stage);
  feed.connection.inspect(output);
  showPreview();
  return () => {
    sight.disconnect();
    feed.remove(stage);
    stage.close();
  };
}

export default () => {
  /** @type {Feed} */
  let feed;
  return {
    /** @param {{model: Model}} widget */
    initialize({ model }) {
      feed = new Feed(model);
      return feed.connection.close;
    },
    /** @param {{model: Model, el: HTMLElement}} widget */
    render: ({ model, el }) => mount(feed, model, el),
  };
};
