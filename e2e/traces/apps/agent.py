"""An agent on OpenAI's SDK. Its arguments are the way of tracing it, and the question."""

import json
import sys

from openai import OpenAI
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "weather", "parameters": PARAMETERS}}]


def weather(city):
    """Gives the weather in a city."""
    return {"sky": "sunny"}


def agent(tool):
    def answer(text):
        messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}]
        while True:
            reply = OpenAI().chat.completions.create(model="small", messages=messages, tools=TOOLS)
            message = reply.choices[0].message
            if not message.tool_calls:
                return message.content
            calls = [call.model_dump() for call in message.tool_calls]
            messages.append({"role": "assistant", "tool_calls": calls})
            for call in message.tool_calls:
                result = json.dumps(tool(**json.loads(call.function.arguments)))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    return answer


def with_openinference(question):
    from openinference.instrumentation import OITracer, TraceConfig
    from openinference.instrumentation.openai import OpenAIInstrumentor

    provider = TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    OpenAIInstrumentor().instrument(tracer_provider=provider)
    tracer = OITracer(provider.get_tracer("shop"), TraceConfig())
    tracer.agent(agent(tracer.tool(weather)))(question)
    # Here only the model's spans tell of the tool.
    with tracer.start_as_current_span("request"):
        agent(weather)(question)


def with_openllmetry(question):
    from opentelemetry import trace
    from traceloop.sdk import Traceloop
    from traceloop.sdk.decorators import tool, workflow
    from traceloop.sdk.instruments import Instruments

    Traceloop.init(
        app_name="shop",
        exporter=OTLPSpanExporter(),
        telemetry_enabled=False,
        instruments={Instruments.OPENAI},
    )
    workflow(name="answer")(agent(tool(name="weather")(weather)))(question)
    with trace.get_tracer("shop").start_as_current_span("request"):
        agent(weather)(question)


{"openinference": with_openinference, "openllmetry": with_openllmetry}[sys.argv[1]](sys.argv[2])
