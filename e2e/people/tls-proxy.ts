import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { createServer, type TlsOptions } from "node:tls";

/** For 127.0.0.1 and localhost. `file` is what a client must be told to trust. */
export function makeCertificate(folder: string) {
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1,DNS:localhost -keyout tls.key -out tls.crt";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const file = join(folder, "tls.crt");
  return { file, tls: { cert: readFileSync(file), key: readFileSync(join(folder, "tls.key")) } };
}

/** Ends TLS, and passes requests and WebSockets on to a port of this machine. */
export async function startTlsProxy(tls: TlsOptions) {
  const server = createServer(tls, (outer) => {
    const inner = connect(proxy.target, "127.0.0.1");
    outer.on("error", () => inner.destroy()).pipe(inner);
    inner.on("error", () => outer.destroy()).pipe(outer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxy = { url, target: 0, close: () => void server.close() };
  return proxy;
}
