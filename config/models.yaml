# Presets for --models-config. A file of your own has the shape of one preset: `tiers:` and what is under it.
#
#   provider          one of providers.yaml; for embeddings also onnx, sentence-transformers or none
#   model             `loaded` is whichever chat model the local server has in memory
#   context           tokens; looked up when left out, like the next two
#   max_output        the most tokens that the model can give in one reply
#   price             US dollars for a million tokens; local models are free
#   reasoning_effort  how much a thinking model thinks: none, low, medium or high
#   fallback          a model to try when this one fails; there is none unless you write it
#
# A chat tier that is left out takes `general`'s model. Embeddings default to those of `embedded`.

presets:
  embedded:
    tiers:
      embeddings: {provider: onnx, model: Xenova/all-MiniLM-L6-v2, context: 256}

  # Needs the cross-encoders extra.
  multilingual:
    tiers:
      embeddings:
        {provider: sentence-transformers, model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, context: 128}

  lmstudio:
    tiers:
      general: {provider: lmstudio, model: loaded}

  ollama:
    tiers:
      general: {provider: ollama, model: loaded}

  openrouter:
    tiers:
      general: &small {provider: openrouter, model: openai/gpt-6-luna}
      reasoner: &large {provider: openrouter, model: anthropic/claude-sonnet-5.5}
      frontier: *large
      frontier_alt: &other {provider: openrouter, model: openai/gpt-6.1-terra}

  # Local workers, and a cloud writer and judge. Quotes from your files go to the cloud with this one too.
  hybrid:
    tiers:
      general: {provider: ollama, model: loaded}
      frontier: *large
      frontier_alt: *other
      frontier_speed: *small
