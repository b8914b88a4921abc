import { Session, encode } from './session.js';
import { record } from './setting.js';
import { write, writeInPieces } from './write.js';

export function serveStdio() {
  const session = new Session();
  const newLine = () => ({
    send: (message) => write(process.stdout, encode(message) + '\n'),
    end(text) {
      return writeInPieces(process.stdout, text + '\n', this.pieces);
    },
  });
  session.between = newLine();
  // Not readline, which also ends a line at U+2028.
  let unended = '';
  process.stdin.setEncoding('utf8').on('data', (more) => {
    const lines = (unended + more).split('\n');
    unended = lines.pop();
    for (const raw of lines) {
      record({ raw });
      session.take(JSON.parse(raw), newLine());
    }
  });
  process.stdin.on('close', () => process.exit(0));
}
