import {
  type ContentOf,
  canonicalJson,
  NotMeasured,
  protocols,
  type SecretReader,
} from "@scorecast/core";

/** Where a model's calls go, and what they carry. */
export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
  /** The secrets that are sent, by name. */
  sent: Map<string, string>;
}

export async function resolveEndpoint(
  model: ContentOf<"model">,
  path: string,
  secrets: SecretReader,
): Promise<Endpoint> {
  const protocol = protocols[model.provider];
  const url = await modelUrl(model, path, secrets);
  const sent = new Map<string, string>();
  const read = async (name: string) => {
    const value = (await secrets.read(name, url.origin))?.trim();
    if (!value) {
      throw new NotMeasured(
        "SECRET_MISSING",
        `The model ${model.model} needs the secret ${name}. Set it with "scorecast secret set ${name}", or on your own machine in the environment.`,
      );
    }
    sent.set(name, value);
    return value;
  };

  // The provider's key never goes to another address unless the model asks for that.
  const keyName = model.secret ?? (model.baseUrl === undefined ? protocol.secret : undefined);
  const headers: Record<string, string> = {
    "content-type": "application/json",
    ...protocol.headers(keyName && (await read(keyName))),
  };
  for (const [name, value] of Object.entries(model.headers ?? {}))
    headers[name.toLowerCase()] = typeof value === "string" ? value : await read(value.secret);
  return { url, headers, sent };
}

/** All about a model that can change its replies. Prices, time-outs and keys cannot. */
export async function modelIdentity(
  model: ContentOf<"model">,
  secrets: SecretReader,
): Promise<string> {
  const { provider, params, headers, maxTokens, outputMode } = model;
  const url = (await modelUrl(model, protocols[provider].path, secrets)).href;
  return canonicalJson({
    provider,
    model: model.model,
    url,
    params,
    headers,
    maxTokens,
    outputMode,
  });
}

async function modelUrl(
  model: ContentOf<"model">,
  path: string,
  secrets: SecretReader,
): Promise<URL> {
  const { baseUrl, baseUrlSetting } = protocols[model.provider];
  const base = model.baseUrl ?? (baseUrlSetting && (await secrets.setting(baseUrlSetting)));
  const url = URL.parse(base || baseUrl);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    const source = model.baseUrl === undefined ? baseUrlSetting : `"baseUrl"`;
    throw new NotMeasured(
      "MODEL_NOT_CONFIGURED",
      `${source} must be an address that starts with http:// or https://.`,
    );
  }
  // People paste the base with part or all of the path already on it.
  const given = url.pathname.split("/").filter(Boolean);
  const wanted = path.split("/").filter(Boolean);
  const overlap = wanted.findLastIndex(
    (_, last) => given.slice(-last - 1).join("/") === wanted.slice(0, last + 1).join("/"),
  );
  url.pathname = [...given, ...wanted.slice(overlap + 1)].join("/");
  for (const [name, value] of Object.entries(model.query ?? {})) url.searchParams.set(name, value);
  return url;
}
