import pytest
from agents import Runner
from scorecast import evaluate
from shop_agent import agent


async def run_agent(case):
    result = await Runner.run(agent, case.task)
    return {"output": result.final_output, "trace": result.to_input_list()}


@pytest.mark.parametrize(
    ("tool", "request_text"),
    [("find_order", "Where is order {}?"), ("refund", "Please refund order {}.")],
)
def test_the_right_tool_is_called(tool, request_text):
    evaluate(
        name=tool,
        cases=[
            {
                "task": request_text.format(order),
                "expected_tools": [{"name": tool, "arguments": {"order": order}}],
                "metadata": {"order": order},
            }
            for order in (7, 41, 512)
        ],
        task=run_agent,
        scorers={"names-order": lambda case, output: str(case.metadata["order"]) in output},
        graders=[{"id": "tool-calls"}],
        gate={"min_pass_rate": 1},
    )
