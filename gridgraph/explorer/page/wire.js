// Messages as bytes. wire.py is the other end, and describes the format.

const TYPES = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
};

export const typeOf = (array) => Object.keys(TYPES).find((name) => array instanceof TYPES[name]);

export function pack(message) {
  const arrays = [];
  let size = 0;
  const json = JSON.stringify(message, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const offset = size;
    arrays.push({ offset, bytes: new Uint8Array(value.buffer, value.byteOffset, value.byteLength) });
    size += value.byteLength;
    return { $array: [typeOf(value), offset, value.byteLength] };
  });
  const text = new TextEncoder().encode(json);
  const packed = new Uint8Array(4 + text.length + size);
  new DataView(packed.buffer).setUint32(0, text.length, true);
  packed.set(text, 4);
  for (const { offset, bytes } of arrays) packed.set(bytes, 4 + text.length + offset);
  return packed;
}

export function unpack(bytes) {
  const textEnd = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(4, textEnd)), (_, value) => {
    if (!Array.isArray(value?.$array)) return value;
    const [type, offset, size] = value.$array;
    return new TYPES[type](bytes.slice(textEnd + offset, textEnd + offset + size).buffer);
  });
}
