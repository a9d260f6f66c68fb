"""Converts SmolLM2-Instruct (Apache-2.0) into a GGUF file that llama.cpp serves in the real-model tests and evals.

    pip install gguf huggingface_hub numpy safetensors
    python make-test-model.py OUT.gguf [--size 1.7B]

llama.cpp's own converter needs torch, which is many times the size of this model.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import deserialize

QUANTIZATION = gguf.GGMLQuantizationType.Q8_0


def download(repository: str, name: str) -> bytes:
    return Path(hf_hub_download(repository, name)).read_bytes()


def add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, repository: str, config: dict[str, Any]) -> None:
    tokenizer = json.loads(download(repository, "tokenizer.json"))
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(download(repository, "tokenizer_config.json"))["chat_template"])


def from_bfloat16(tensor: dict[str, Any]) -> np.ndarray:
    """numpy has no bfloat16, which is the upper half of a float32."""
    if tensor["dtype"] != "BF16":
        raise ValueError(f"Expected BF16 weights, found {tensor['dtype']}")
    halves = np.frombuffer(tensor["data"], dtype=np.uint16)
    return (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])


def interleave_rotary_pairs(weights: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves."""
    return weights.reshape(heads, 2, -1, weights.shape[-1]).swapaxes(1, 2).reshape(weights.shape)


def add_weights(writer: gguf.GGUFWriter, repository: str, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in sorted(deserialize(download(repository, "model.safetensors"))):
        weights = from_bfloat16(tensor)
        if "q_proj" in name:
            weights = interleave_rotary_pairs(weights, config["num_attention_heads"])
        elif "k_proj" in name:
            weights = interleave_rotary_pairs(weights, config["num_key_value_heads"])
        target = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(target, weights)
        else:
            writer.add_tensor(target, gguf.quantize(weights, QUANTIZATION), raw_dtype=QUANTIZATION)


def main(output: Path, size: str) -> None:
    repository = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    config = json.loads(download(repository, "config.json"))
    # Renamed when whole, so that an interrupted run leaves nothing that looks like a model.
    partial = output.with_name(f"{output.name}.partial")
    output.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(partial, "llama")
    writer.add_name(repository)
    add_architecture(writer, config)
    add_tokenizer(writer, repository, config)
    add_weights(writer, repository, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("output", type=Path)
    parser.add_argument("--size", choices=["135M", "1.7B"], default="135M")
    main(**vars(parser.parse_args()))
