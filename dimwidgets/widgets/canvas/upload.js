// An upload button that checks the size first: Jupyter answers too long a message by dropping the connection.

import { element } from "./dom.js";
import { Connection } from "./kernel.js";
import { switchControls } from "./shelves.js";

export default {
  render({ model, el }) {
    const limit = model.get("limit");
    el.classList.add("dw-upload");
    const input = element("input", "", el, { type: "file", accept: model.get("accept"), hidden: true });
    element("button", "dw-button", el, { textContent: "Upload a file…", onclick: () => input.click() });
    element("span", "", el, { textContent: model.get("description") });
    input.onchange = async () => {
      const [file] = input.files;
      if (!file) return;
      const { name, type, size, lastModified } = file;
      const content = size > limit ? new ArrayBuffer(0) : await file.arrayBuffer();
      model.set("value", [{ name, type, size, content, last_modified: lastModified }]);
      model.save_changes();
      input.value = ""; // so that the same file can be chosen again after an edit
    };
    // Until there is a map, no stage is there to say that the kernel has gone.
    const line = element("div", "dw-outage", el, { role: "alert" });
    const connection = new Connection(model, () => {
      line.textContent = connection.outage;
      switchControls(el, Boolean(connection.outage));
    });
    return connection.close;
  },
};
