// Requests to the server. The token is in the page's own address, and so in every relative one.
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.isStale = status === 409;
    this.isGone = [0, 403, 503].includes(status); // It stops, or another server has the port.
  }
}

export async function ask(name, fields = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const response = await fetch(`api/${name}`, request).catch(() => null);
  if (response === null) throw new Refusal("the server does not answer", 0);
  const answer = await response.json().catch(() => ({ error: "the server failed, and its terminal says why" }));
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}
