/** Reads a host as Ollama reads `OLLAMA_HOST`: with no scheme the port defaults to 11434, with one to the scheme's own. */
export function toOllamaAddress(host: string | undefined): string {
  const written = (host ?? "").trim().replace(/^["']|["']$/g, "");
  const [, scheme, authority = "", path = ""] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/s.exec(written) ?? [];
  const isBareIpv6 = /^[\da-f.]*:[\da-f.]*:[\da-f.:]*$/i.test(authority);
  const [, name = "", port] = isBareIpv6 ? ["", `[${authority}]`] : (/^(.*?)(?::(\d+))?$/s.exec(authority) ?? []);
  const reachable = name === "" || name === "0.0.0.0" ? "127.0.0.1" : name === "[::]" ? "[::1]" : name;
  const suffix = port ? `:${port}` : scheme ? "" : ":11434";
  return `${scheme ?? "http"}://${reachable}${suffix}${path}`;
}
