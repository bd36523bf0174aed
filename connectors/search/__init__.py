"""The connectors that search the web. Their hits are leads to read, never evidence."""

from connectors.search import brave, duckduckgo, exa, jina, keenable, searxng, serpapi, serper, tavily, wikipedia

# In the order in which they are tried when the user names none.
PROVIDERS = {
    module.SPEC.name: module.SPEC
    for module in (searxng, brave, tavily, serper, serpapi, jina, keenable, exa, duckduckgo, wikipedia)
}
