// Adds a bearer key, which the suite cannot send, and changes nothing else. Usage: relay.js URL KEY
// It listens on a free loopback port and prints the URL to use instead.
import { createServer, request as forward } from 'node:http';
import { pipeline } from 'node:stream';

const [url, key] = process.argv.slice(2);
const { hostname, port, pathname } = new URL(url);

const listener = createServer((request, response) => {
  // Raw headers keep Host and Origin, and the letter case of every name.
  const headers = [...request.rawHeaders, 'Authorization', `Bearer ${key}`];
  const onward = forward({ hostname, port, path: request.url, method: request.method, headers }, (reply) => {
    response.writeHead(reply.statusCode, reply.rawHeaders).flushHeaders();
    pipeline(reply, response, () => {});
  });
  onward.on('error', () => response.destroy());
  // A stateless host cancels by hanging up.
  response.on('close', () => response.writableFinished || onward.destroy());
  request.pipe(onward);
});
listener.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${listener.address().port}${pathname}`));
