// Content blocks, results and schemas.
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';
const WAV = 'UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=';

export const image = { type: 'image', mimeType: 'image/png', data: PNG };
export const audio = { type: 'audio', mimeType: 'audio/wav', data: WAV };
export const text = (text) => ({ type: 'text', text });
export const resource = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'Embedded.' } });

export const said = (words) => ({ content: [text(words)] });
export const userSays = (...blocks) => ({ messages: blocks.map((content) => ({ role: 'user', content })) });

export const strings = (...names) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  required: names,
});
