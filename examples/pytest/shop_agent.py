"""The system under test: an agent of the OpenAI Agents SDK. It reads OPENAI_API_KEY."""

from agents import Agent, function_tool, set_default_openai_api, set_tracing_disabled

set_tracing_disabled(True)
# So that any compatible server at OPENAI_BASE_URL works too.
set_default_openai_api("chat_completions")


@function_tool
def find_order(order: int) -> str:
    """Says where an order is."""
    return f"Order {order} is on its way."


@function_tool
def refund(order: int) -> str:
    """Pays an order back."""
    return f"Order {order} is refunded."


agent = Agent(
    name="Shop",
    instructions="Help the customer with one call of a tool. Name the order in your answer.",
    model="gpt-5.4-mini",
    tools=[find_order, refund],
)
