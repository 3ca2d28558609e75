from flows.services.integrations.config import Config
from flows.services.integrations.http import HttpConfig
from flows.services.integrations.mcp import McpConfig
from flows.services.samples import EXAMPLES
from flows.services.samples.restaurant import SAMPLE_URL
from flows.services.samples.sales import SALES

SAMPLE_INTEGRATIONS: dict[str, Config] = {
    "sample-payments": McpConfig(command="python", args=[str(EXAMPLES / "refunds/payments.py")], idle_seconds=300),
    "sample-restaurant": HttpConfig(base_url=SAMPLE_URL),
    "sample-sales": SALES,
}
