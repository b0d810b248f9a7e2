// The least that a bridge can do: each line of stdin goes to a page, and its answer to stdout.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { WebSocketServer } from 'ws';

const page = `<script>
  const socket = new WebSocket('ws://' + location.host);
  socket.onmessage = ({ data }) => socket.send(JSON.stringify(JSON.parse(data)));
</script>`;

const server = createServer((_, response) =>
  response.setHeader('Content-Type', 'text/html').end(page),
);
new WebSocketServer({ server }).on('connection', (socket) => {
  socket.on('message', (data) => console.log(JSON.stringify(JSON.parse(data))));
  createInterface(process.stdin).on('line', (line) =>
    socket.send(JSON.stringify(JSON.parse(line))),
  );
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
