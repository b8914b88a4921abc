// Two TLS replicas and a proxy, all on loopback. Usage: tls-fronts.js FOLDER URL URL
//
// The replicas share a port on 127.0.0.1 and 127.0.0.2, and each relays to one of the URLs. They show FOLDER/peer.crt,
// demand the same of clients, compress every reply and keep no connection open. The proxy wants me:proxy-password, and
// tunnels to the first replica for hidden.test:443 and nowhere else. Prints the replicas' port, then the proxy's.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { constants, createGzip } from 'node:zlib';

const [folder, first, second] = process.argv.slice(2);
const cert = readFileSync(join(folder, 'peer.crt'));
const tls = { cert, ca: cert, key: readFileSync(join(folder, 'peer.key')), requestCert: true };
const ignore = () => {};

async function listen(server, port, address) {
  await once(server.listen(port, address), 'listening');
  return server.address().port;
}

const replica = (url) =>
  https.createServer(tls, (request, response) => {
    const relayed = http.request(url, { method: request.method, headers: request.headers }, (reply) => {
      const { 'content-length': length, ...headers } = reply.headers;
      response.writeHead(reply.statusCode, { ...headers, 'content-encoding': 'gzip', connection: 'close' }).flushHeaders();
      pipeline(reply, createGzip({ flush: constants.Z_SYNC_FLUSH }), response, ignore);
    });
    request.pipe(relayed.on('error', () => response.destroy()));
  });

const port = await listen(replica(first), 0, '127.0.0.1');
await listen(replica(second), port, '127.0.0.2');

const proxy = http.createServer().on('connect', (request, client) => {
  if (request.url !== 'hidden.test:443' || request.headers['proxy-authorization'] !== `Basic ${btoa('me:proxy-password')}`) {
    return client.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n');
  }
  client.write('HTTP/1.1 200 OK\r\n\r\n');
  const server = connect(port, '127.0.0.1');
  client.on('error', () => server.destroy()).pipe(server);
  server.on('error', () => client.destroy()).pipe(client);
});

console.log(port);
console.log(await listen(proxy, 0, '127.0.0.1'));
process.stdin.on('close', () => process.exit(0)).resume();
