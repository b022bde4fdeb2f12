const net = process.getBuiltinModule('node:net');
const readline = process.getBuiltinModule('node:readline');
const vscode = require('vscode');

/** Runs the functions that the test sends, one JSON line each, and answers with their results. */
exports.activate = (context) => {
  const socket = net.connect(process.env.FORETRACE_DRIVER_SOCKET);
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  const kept = { disposables: [] };
  readline.createInterface({ input: socket }).on('line', async (line) => {
    const { id, source, argument } = JSON.parse(line);
    try {
      send({ id, value: await new Function(`return (${source})`)()(vscode, argument, kept) });
    } catch (error) {
      send({ id, error: String(error?.stack ?? error) });
    }
  });
  context.subscriptions.push({ dispose: () => socket.destroy() });
};
