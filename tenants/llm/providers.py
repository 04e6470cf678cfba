"""The addresses of well-known endpoints, which the model's screen offers. Any other compatible one can be typed in."""

from typing import NamedTuple


class Provider(NamedTuple):
    name: str
    base_url: str
    advice: str


PROVIDERS = (
    Provider("OpenAI", "https://api.openai.com/v1", "Enter an API key, and a model's name as OpenAI lists it."),
    Provider("Anthropic", "https://api.anthropic.com/v1", "Enter an API key, and a Claude model's name."),
    Provider(
        "Google Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "Enter a Gemini API key, and a Gemini model's name.",
    ),
    Provider(
        "Azure OpenAI",
        "https://RESOURCE.openai.azure.com/openai/v1",
        "Put your resource's name in place of RESOURCE, and give the deployment's name as the model.",
    ),
    Provider("Mistral", "https://api.mistral.ai/v1", "Enter an API key, and a model's name as Mistral lists it."),
    Provider("OpenRouter", "https://openrouter.ai/api/v1", "Enter an API key, and a model as maker/name."),
    Provider(
        "Ollama",
        "http://localhost:11434/v1",
        "It needs no key. Start it with OLLAMA_CONTEXT_LENGTH=16384, since its default cuts long prompts. "
        "Whoever runs this server must allow its address in TRAIL_ALLOWED_NETWORKS.",
    ),
)
