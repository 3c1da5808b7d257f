"""The providers that can be named before the slash in `PROVIDER/NAME`."""

from dataclasses import dataclass
from typing import Literal

DialectName = Literal["chat", "responses", "anthropic"]


@dataclass(frozen=True, slots=True)
class Provider:
    dialect: DialectName
    base_url: str
    prefix: str
    """Its variables are PREFIX_API_KEY and PREFIX_BASE_URL."""
    price_list: str | None = None
    """Its id in genai-prices."""
    needs_key: bool = True


PROVIDERS = {
    "openai": Provider("chat", "https://api.openai.com/v1", "OPENAI", "openai"),
    "openai-responses": Provider("responses", "https://api.openai.com/v1", "OPENAI", "openai"),
    "anthropic": Provider("anthropic", "https://api.anthropic.com", "ANTHROPIC", "anthropic"),
    "gemini": Provider("chat", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI", "google"),
    "deepseek": Provider("chat", "https://api.deepseek.com/v1", "DEEPSEEK", "deepseek"),
    "dashscope": Provider("chat", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE"),
    "openrouter": Provider("chat", "https://openrouter.ai/api/v1", "OPENROUTER", "openrouter"),
    "ollama": Provider("chat", "http://localhost:11434/v1", "OLLAMA", needs_key=False),
    "vllm": Provider("chat", "http://localhost:8000/v1", "VLLM", needs_key=False),
}
