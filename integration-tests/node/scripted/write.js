import { setTimeout as pause } from 'node:timers/promises';

/** Resolves when the stream has taken the bytes, so a reader that is behind slows the writer. */
export const write = (stream, data) => new Promise((resolve) => stream.write(data, resolve));

/** The pauses make the pieces arrive apart. What the sizes leave over goes last. */
export async function writeInPieces(stream, text, sizes = []) {
  let rest = Buffer.from(text);
  for (const size of sizes) {
    if (size >= rest.length) break;
    await write(stream, rest.subarray(0, size));
    rest = rest.subarray(size);
    await pause(1);
  }
  await write(stream, rest);
}
