# The servers that a model can be on. docs/reference/models.md says which were run live.
# It is not confirmed that xAI and Azure refuse their `refused_keywords`, but leaving those out does no harm.

providers:
  ollama:
    url: http://127.0.0.1:11434
    url_variable: OLLAMA_BASE_URL
    path: /v1
    charges: never
    # It thinks by default, and its usual context has no room for that.
    reasoning_effort: none

  lmstudio:
    url: http://127.0.0.1:1234
    url_variable: LMSTUDIO_BASE_URL
    path: /v1
    key_variable: LMSTUDIO_API_KEY
    charges: never

  openrouter:
    url: https://openrouter.ai/api/v1
    url_variable: OPENROUTER_BASE_URL
    key_variable: OPENROUTER_API_KEY
    listing_query: "?output_modalities=all"
    # Not `:online`, which searches the web with the prompt.
    unlisted_suffixes: [":nitro", ":floor", ":exacto"]

  # Also any other compatible server.
  openai:
    url: https://api.openai.com/v1
    url_variable: OPENAI_BASE_URL
    key_variable: OPENAI_API_KEY
    charges: unless_private
    litellm_name: openai
    genai_prices_name: openai

  anthropic:
    url: https://api.anthropic.com
    url_variable: ANTHROPIC_BASE_URL
    path: /v1
    key_variable: ANTHROPIC_API_KEY
    # The list of models belongs to its own API, not to the compatible layer.
    listing_headers: {x-api-key: "{key}", anthropic-version: "2023-06-01"}
    listing_query: "?limit=1000"
    response_format: none
    litellm_name: anthropic
    genai_prices_name: anthropic

  gemini:
    url: https://generativelanguage.googleapis.com/v1beta/openai
    url_variable: GEMINI_BASE_URL
    key_variable: GEMINI_API_KEY
    litellm_name: gemini
    genai_prices_name: google

  xai:
    url: https://api.x.ai/v1
    url_variable: XAI_BASE_URL
    key_variable: XAI_API_KEY
    refused_keywords: [maxItems]
    litellm_name: xai
    genai_prices_name: x-ai

  deepseek:
    url: https://api.deepseek.com
    url_variable: DEEPSEEK_BASE_URL
    key_variable: DEEPSEEK_API_KEY
    response_format: json_object
    litellm_name: deepseek
    genai_prices_name: deepseek

  # The Router API, which does not search. Sonar does, and a gateway at PERPLEXITY_BASE_URL may still serve it.
  perplexity:
    url: https://api.perplexity.ai/router/v1
    url_variable: PERPLEXITY_BASE_URL
    key_variable: PERPLEXITY_API_KEY
    extra_fields: {sonar: {disable_search: true}}
    litellm_name: perplexity
    genai_prices_name: perplexity

  azure:
    url_variable: AZURE_OPENAI_ENDPOINT
    path: /openai/v1
    key_variable: AZURE_OPENAI_API_KEY
    headers: {api-key: "{key}"}
    # It lists models, and takes the names of deployments, which may hold any model.
    lists_models: some
    refused_keywords: [maxItems, default]
    limit_field: max_completion_tokens

  bedrock:
    url: https://bedrock-runtime.{AWS_REGION}.amazonaws.com/openai/v1
    url_variable: BEDROCK_BASE_URL
    key_variable: AWS_BEARER_TOKEN_BEDROCK
    lists_models: none
    refused_keywords: [maxItems]
    limit_field: max_completion_tokens
    litellm_name: bedrock
    genai_prices_name: aws

  vertex:
    url: "https://{GOOGLE_CLOUD_LOCATION}-aiplatform.googleapis.com/v1/projects/{GOOGLE_CLOUD_PROJECT}\
      /locations/{GOOGLE_CLOUD_LOCATION}/endpoints/openapi"
    url_variable: VERTEX_BASE_URL
    key_variable: VERTEX_ACCESS_TOKEN
    lists_models: none
    litellm_name: vertex_ai
    genai_prices_name: google

  tgi:
    url: http://127.0.0.1:8080
    url_variable: TGI_BASE_URL
    path: /v1
    key_variable: TGI_API_KEY
    charges: unless_private
    lists_models: some
    response_format: json_object_with_value
