#!/usr/bin/env bash
# Installs Ollama and llama.cpp from conda-forge, and the weights of a small chat model, into the folder given.
set -euo pipefail
folder="$1"

# Each has a prefix of its own: in a shared one, Ollama loads llama.cpp's libggml and crashes.
[ -x "$folder/ollama/bin/ollama" ] || micromamba create -y -q -p "$folder/ollama" -c conda-forge 'ollama=*=cpu*'
[ -x "$folder/llama-server/bin/llama-server" ] ||
  micromamba create -y -q -p "$folder/llama-server" -c conda-forge 'llama.cpp=*=cpu*'

if [ ! -f "$folder/smollm2/complete" ]; then
  python3 -m venv "$folder/hub"
  "$folder/hub/bin/pip" install -q huggingface_hub
  "$folder/hub/bin/hf" download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir "$folder/smollm2" \
    config.json generation_config.json model.safetensors special_tokens_map.json tokenizer.json tokenizer_config.json
  touch "$folder/smollm2/complete"
fi
