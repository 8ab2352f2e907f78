#!/usr/bin/env bash
# Installs Ollama and llama.cpp from conda-forge, and the weights of a small chat model, into the folder given.
set -euo pipefail
folder="$1"

if [ ! -x "$folder/models/bin/ollama" ] || [ ! -x "$folder/models/bin/llama-server" ]; then
  micromamba create -y -q -p "$folder/models" -c conda-forge 'ollama=*=cpu*' 'llama.cpp=*=cpu*'
fi

if [ ! -f "$folder/smollm2/complete" ]; then
  python3 -m venv "$folder/hub"
  "$folder/hub/bin/pip" install -q huggingface_hub
  "$folder/hub/bin/hf" download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir "$folder/smollm2" \
    config.json generation_config.json model.safetensors special_tokens_map.json tokenizer.json tokenizer_config.json
  touch "$folder/smollm2/complete"
fi
