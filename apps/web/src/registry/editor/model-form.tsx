import Link from "next/link";
import { ChoiceField, FieldGroup, JsonField, NumberField, TextField } from "./spec-fields.tsx";
import { useCurrentEditor } from "./use-editor.ts";

const pair = "grid gap-3 @md:grid-cols-2";

export function ModelForm() {
  const { provider, baseUrl } = useCurrentEditor().spec;
  const anthropic = provider === "anthropic";
  const usualSecret = anthropic ? "ANTHROPIC_API_KEY" : "OPENAI_API_KEY";
  return (
    <>
      <FieldGroup title="Where it runs">
        <div className={pair}>
          <ChoiceField
            path={["provider"]}
            label="Provider"
            options={{ openai: "OpenAI, or a compatible server", anthropic: "Anthropic" }}
          />
          <TextField path={["model"]} label="Model name" hint="As the provider spells it." />
          <TextField
            path={["baseUrl"]}
            label="Base URL"
            placeholder="The provider's own"
            hint={
              anthropic
                ? "Without /v1."
                : "For LiteLLM, Azure, vLLM or Ollama. It usually ends in /v1."
            }
          />
          <TextField
            path={["secret"]}
            label="Secret"
            placeholder={baseUrl ? "None: no key is sent" : usualSecret}
            hint={
              <>
                The name of a secret in{" "}
                <Link className="link" href="/settings">
                  Settings
                </Link>
                , never the key itself.
              </>
            }
          />
        </div>
      </FieldGroup>
      <FieldGroup title="Requests">
        <div className={pair}>
          <NumberField path={["maxTokens"]} label="Most output tokens" />
          <NumberField
            path={["requestsPerMinute"]}
            label="Requests a minute"
            hint="Left empty, the limit is learnt from the provider's refusals."
          />
          <ChoiceField
            path={["outputMode"]}
            label="Verdicts are asked for as"
            options={{
              "": "The default",
              json_schema: "A JSON schema",
              json_object: "A JSON object",
              text: "Plain text",
            }}
          />
        </div>
        <JsonField
          path={["params"]}
          label="Parameters"
          placeholder='{"temperature": 0}'
          hint="JSON, sent in each request as it is."
        />
      </FieldGroup>
      <FieldGroup
        title="Price"
        hint="USD per million tokens. Left empty, the built-in price list is used."
      >
        <div className={pair}>
          <NumberField path={["price", "input"]} label="Input price" />
          <NumberField path={["price", "output"]} label="Output price" />
        </div>
      </FieldGroup>
    </>
  );
}
