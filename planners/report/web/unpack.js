// The document in the bytes that packing.py wrote.

const ARRAYS = { float32: Float32Array, uint32: Uint32Array, int16: Int16Array, uint8: Uint8Array };

const decoded = ({ values, codes }, n) => values[codes[n]];

async function unpack(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(text, (_, value) =>
    value?.$array ? new ARRAYS[value.$array](buffer, 4 + length + value.offset, value.length) : value,
  );
}

// A plain loop, since a crowd's data is many megabytes.
function bytesIn(script) {
  const letters = atob(script.textContent);
  const bytes = new Uint8Array(letters.length);
  for (let n = 0; n < bytes.length; n++) bytes[n] = letters.charCodeAt(n);
  return bytes;
}
