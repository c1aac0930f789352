import { once } from "node:events";
import { GraphQLError } from "graphql";

/** Listens on loopback, and answers with the GraphQL address. */
export async function listen(server, port) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}/graphql`;
}

/** Answers with the data of one query, or throws what the server said. */
export async function ask(url, authorization, query, variables) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", authorization },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = await response.json();
  if (data) return data;
  throw new GraphQLError(errors[0].message);
}
