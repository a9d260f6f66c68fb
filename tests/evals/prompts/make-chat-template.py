"""Prints a chat template that shows SmolLM2-1.7B-Instruct its tools, which its own template leaves out.

    pip install huggingface_hub
    python make-chat-template.py > tools.jinja

The model was trained on the function-calling prompt in its model card, so that is read from the card.
"""

import re
from pathlib import Path

from huggingface_hub import hf_hub_download

TEMPLATE = """\
{%- for message in messages -%}
<|im_start|>{{ "user" if message.role == "tool" else message.role }}
{{ message.content or "" }}
{%- if message.role == "system" and tools %}

CARD_PROMPT
{%- endif -%}
{%- if message.tool_calls -%}
<tool_call>{{ message.tool_calls | map(attribute="function") | list | tojson }}</tool_call>
{%- endif -%}
<|im_end|>
{% endfor -%}
{%- if add_generation_prompt -%}
<|im_start|>assistant
{% endif -%}"""

card = Path(hf_hub_download("HuggingFaceTB/SmolLM2-1.7B-Instruct", "README.md")).read_text(encoding="utf-8")
[prompt] = re.findall(r'system_prompt = Template\("""(.*?)"""\)', card, re.DOTALL)
print(TEMPLATE.replace("CARD_PROMPT", prompt.replace("{{ tools }}", "{{ tools | tojson }}")))
