// The other end of wire.py: rebuilds each scene from its new blobs and those of the scene before.

const ARRAY_TYPES = { float32: Float32Array, int32: Int32Array, uint8: Uint8Array };

export class Decoder {
  known = new Map();

  /** `bytes` is a view of the message's buffer, at any alignment. */
  decode({ scene, blobs }, bytes) {
    const before = this.known;
    this.known = new Map();
    const revive = (node) => {
      if (node === null || typeof node !== "object") return node;
      if (Array.isArray(node)) return node.map(revive);
      if ("blob" in node) {
        const key = node.blob;
        if (!this.known.has(key)) this.known.set(key, before.get(key) ?? unpack(blobs[key], bytes));
        return this.known.get(key);
      }
      for (const name in node) node[name] = revive(node[name]);
      return node;
    };
    return revive(scene);
  }
}

function unpack(blob, bytes) {
  if (Array.isArray(blob)) return blob;
  const copy = bytes ? bytes.buffer.slice(bytes.byteOffset + blob.from, bytes.byteOffset + blob.to) : 0;
  return Object.assign(new ARRAY_TYPES[blob.dtype](copy), { shape: blob.shape });
}
