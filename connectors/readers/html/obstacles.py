"""Recognises what a site serves in place of a page: a challenge, an error, a paywall, or a shell for scripts."""

import re
from contextlib import suppress
from copy import deepcopy
from urllib.parse import urlsplit

from lxml.etree import strip_elements
from lxml.html import HtmlElement

from connectors.errors import Blocked, Unavailable, Unreadable
from connectors.http import Page
from connectors.readers.base import clean
from connectors.readers.decoding import decode
from connectors.readers.html.furniture import names_of, without_furniture
from connectors.readers.html.metadata import Metadata
from connectors.readers.html.parts import lay_out
from connectors.readers.html.tree import parse
from shoeleather.text.document import Document

# An article may be about captchas or outages, but a page that is one says little else.
MAX_CHARACTERS = 1500
MAX_ERROR_CHARACTERS = 500
_MAX_BESIDE_CAPTCHA = 300

_CHALLENGE = re.compile(
    r"""\b(?:verify|verifying|confirm|prove|check|sure)\s(?:that\s)?you(?:\sare|['’]re)\s(?:a\s)?(?:human|not\sa\s(?:ro)?bot)
      | \bare\syou\sa\s(?:human|robot)\b | \bI(?:\sam|['’]m)\snot\sa\srobot\b
      | \b(?:complete|solve|enter)\sthe\s(?:following\s)?(?:(?:re|h)?captcha|security\scheck|characters\syou\ssee)
      | \bchecking\s(?:your\sbrowser|if\sthe\ssite\sconnection) | \bunusual\s(?:traffic|activity)\sfrom\syour\b
      | \benable\s(?:javascript|js)\sand\s(?:cookies|disable\sany) | \bpress\s(?:&|and)\shold\sto\sconfirm
      | \byou\shave\sbeen\s(?:blocked|rate[\s-]limited) | \bincapsula\sincident\sid\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Further down a page, these are a form's label or a table's cell.
_CHALLENGE_HEADING = re.compile(
    r"""^\W*(?:just\sa\smoment|attention\srequired|access\sdenied|security\scheck|human\sverification|robot\scheck
          |(?:re|h)?captcha(?:\s(?:required|challenge|check))?|pardon\sour\sinterruption|too\smany\srequests
          |(?:403\s)?forbidden|request\s(?:rejected|blocked))\W*(?:\|.*)?$
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_OUTAGE = re.compile(
    r"""^\W*(?:(?:error\s)?[45]\d\d\W+)?(?:(?:page\s|file\s)?not\sfound|service\s(?:temporarily\s)?unavailable|bad\sgateway
          |internal\sserver\serror|gateway\stime-?out|something\swent\swrong|(?:under|scheduled|site)\smaintenance
          |loading)\W*(?:\|.*)?$
      | \b(?:site|page|service|we)(?:\sis|\sare|['’]re)\s(?:currently\s|temporarily\s)*
          (?:down\sfor|under(?:going)?)\s(?:scheduled\s)?maintenance
      | \b(?:site|page)\s(?:is\stemporarily\sunavailable|(?:you\s.{0,30})?(?:could\snot|cannot|can['’]t)\sbe\sfound)
      | \bplease\stry\sagain\slater\b | \b(?:you\sneed\sto|please)\senable\sjavascript\b
      | \bwe(?:\swill|['’]ll)\sbe\s(?:right\s)?back\b | \berror\sestablishing\sa\sdatabase\sconnection\b
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# Only what the interstitials carry: the same vendors also put a quiet script on every ordinary page.
_CHALLENGE_MARKUP = re.compile(
    r"""\b_cf_chl_opt\b | cf-browser-verification | /orchestrate/(?:chl_page|managed|jsch|captcha)/
      | id=["']?(?:cf-error-details|px-captcha|sec-if-cpt-container|sec-cpt-if|anubis_challenge|ddg-captcha)\b
      | captcha-delivery\.com/(?:captcha|interstitial|[ci]\.js) | _Incapsula_Resource\?(?:CWUDNSAI|SWUDNSAI)
      | \bwindow\.gokuProps\b | /errors/validateCaptcha | /\.well-known/(?:ddos-guard/js-challenge|sgcaptcha)
      | \bsucuri_cloudproxy_js\b | action=["']?/checkcaptcha | /_fs-ch-\w+/""",
    re.VERBOSE,
)
_CAPTCHA_WIDGETS = ("g-recaptcha", "h-captcha", "cf-turnstile", "smart-captcha")
_FIELDS = ".//textarea[not(contains(@name, 'captcha'))] | .//input[not(@type) or @type='text' or @type='email']"
_NOT_FOUND = re.compile(
    r"""\W*(?:(?:oops|sorry|error|erreur|fehler|ошибка|http)\W*)*(?:(?:404|410)\W*)?(?:error\W*)?(?:
        404 | (?:(?:page|file|article|document|content)\s)?not\sfound
      | (?:this|that|the)\s(?:page|article)\s(?:you\s.{0,30})?
          (?:does\s?n[o'’]t\sexist|(?:is\s)?no\slonger\s(?:exists|available)|(?:was|has\sbeen)\s(?:removed|deleted)
            |(?:could\s?n[o'’]t|can\s?not|can['’]t)\sbe\sfound|was\snot\sfound)
      | we\s(?:could\s?n[o'’]t|can\s?not|can['’]t)\sfind\s(?:this|that|the)\spage(?:\syou.{0,30})?
      | seite\s(?:wurde\s)?nicht\sgefunden | page\s(?:introuvable|non\strouvée) | página\s(?:no|não)\sencontrada
      | pagina\s(?:non\strovata|niet\sgevonden) | nie\sznaleziono\sstrony | страница\sне\sнайдена
      | сторінку\sне\sзнайдено | 页面不存在 | 页面未找到 | 找不到页面
      | ページが見つかりません(?:でした)? | الصفحة\sغير\sموجودة
    )\W*(?:404\W*)?""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENS_AS_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype\s+html|!--|html|head|body|script|div)", re.IGNORECASE)
_MAX_HEADING = 120
_TITLE_PARTS = re.compile(r"\s[|–—·»-]\s")

# A page with more text than this has content, whatever else its scripts would add.
MAX_SHELL_CHARACTERS = 600
MAX_CHARACTERS_WITH_MENUS = 5000
_MAX_BESIDE_EMPTY_BOX = 200
_MIN_CONTENT_LETTERS = 3

_SCRIPT_TYPES = re.compile(r"|module|.*(?:java|ecma)script.*|text/babel", re.IGNORECASE)
_ANALYTICS = re.compile(
    r"google-?analytics|googletagmanager|googlesyndication|\bgtag\b|\bdataLayer\b|\b_[gp]aq\b|\bfbq\b|plausible|matomo"
    r"|piwik|hotjar|cloudflareinsights|analytics[\w.-]*\.js"
)
_PLACEHOLDER = re.compile(
    r"""^\W*(?:loading|please\swait|one\smoment|fetching|redirecting|chargement|cargando|carregando|caricamento
          |(?:wird\s)?geladen|laden|lädt|ładowanie|загрузка|завантаження|加载中|正在加载|読み込み中|로딩|جار[يٍ]?\sالتحميل)
          (?:\W*$|[^\n.…]{0,40}(?:\.\.\.|…)\W*$|\W+please\swait\W*$)
      | \b(?:enable|activate|turn\son|requires?|needs?|without|activer|activez|habilit[ae]r?|activa|включите)
          \s(?:\w+\s)?javascript
      | javascript\s(?:is\s(?:required|disabled|not\senabled)|must\sbe|(?:\w+\s)?aktivier)
      | \{\{[^{}\n]+\}\}""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_APP_NAME = re.compile(
    r"_*(?:app|root|next|nuxt|gatsby|svelte|application|(?:app|react|vue|spa)[-_]?(?:root|app|container|mount))",
    re.IGNORECASE,
)
_APP_TAGS = {"main", "app-root", "router-view", "router-outlet", "ng-view"}
_APP_ATTRIBUTES = {"ng-app", "ng-view", "ui-view", "data-reactroot", "v-cloak"}
_BOX_NAME = re.compile(r".*(?:content|main|results?|data|list|table|records?|output|view|details?).*", re.IGNORECASE)
_BOXES = ("div", "section", "article", "table", "tbody", "ul", "ol", "dl", "p", "span", "pre")

MAX_TEASER_CHARACTERS = 1500
_MAX_DECLARED_TEASER = 3000
_MAX_FORM_CHARACTERS = 400
_MAX_PROMPT = 300

# Addressed to the reader, so at the start of a sentence: a report that "readers must subscribe to read it" is not one.
_PROMPT = re.compile(
    r"""(?:^|[.!?…]\s)\W*(?:please\s|you\s(?:must|need\sto)\s)?(?:
        (?:subscribe|register|(?:log|sign)\s?(?:in|up)|be\s(?:logged|signed)\sin|create\san?\s(?:free\s)?account
            |become\sa\s(?:member|subscriber)|upgrade)\b(?![^.\n]*newsletter)[^.\n]{0,40}?\bto\s
            (?:continue\sreading|(?:continue|view|read)\W*$|keep\sreading|read\s(?:on|the\srest)
              |(?:read|view|see|unlock|access)\s(?:this|the\s(?:full|whole|entire))\s(?:\w+\s)?
                (?:article|story|page|content|post|report|document))
      | to\s(?:continue\sreading|keep\sreading|read\s(?:the\s(?:full|rest)|this))[^.\n]{0,50}
            \b(?:subscri|register|(?:log|sign)\s?(?:in|up))
      | (?:continue|keep)\sreading\s(?:with|by)\s[^.\n]{0,30}(?:subscri|trial|account)
      | (?:the\srest\sof\s)?this\s(?:article|story|content|post|page)\sis\s
            (?:(?:only|available|reserved|exclusive(?:ly)?)\s)*
            (?:for|to)\s(?:our\s)?(?:pa(?:id|ying)\s|premium\s|registered\s)?(?:subscribers|members|users)
      | you(?:\shave|['’]ve)\s(?:reached|used|read)\s[^.\n]{0,30}(?:free\s(?:articles|stories)|article\slimit)
      | (?:cet\sarticle|la\ssuite)[^.\n]{0,20}\sréservée?\saux\sabonnés | il\svous\sreste\s[\d.,]+\s?%
      | abonnez-vous\spour\s(?:lire|continuer) | (?:jetzt\s)?weiterlesen\smit\s
      | (?:anmelden|abonnieren)\W+(?:und|um)\sweiter
      | suscríbete\spara\s(?:seguir|continuar)\sleyendo | (?:contenido|artículo)\sexclusivo\spara\ssuscriptores
      | abbonati\sper\s(?:continuare|leggere) | assine\spara\s(?:continuar|ler)
      | (?:материал|статья)\sдоступ\w+\sтолько\s(?:для\s)?подписчик)
      | 有料会員限定 | 订阅后继续阅读 | 登录后(?:继续阅读|查看全文)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_SIGN_IN = re.compile(
    r"^\W*(?:please\s)?(?:(?:log|sign)[\s-]?(?:in|on)|anmeld(?:en|ung)|connexion|se\sconnecter|iniciar\ssesión|вход|登录)\b",
    re.IGNORECASE,
)
_WALL_NAME = re.compile(r"(?:pay|reg|login|subscri\w+)[-_]?(?:wall|gate)", re.IGNORECASE)
_BREAKS_OFF = re.compile(r"(?:…|\.\.\.)\W*$")


def refuse_obstacle(document: Document, host: str, markup: str = "") -> None:
    """Raises if the page is a challenge, a wall or an error page. None is evidence, nor a new version of anything."""
    refuse_challenge(document, host, markup)
    tree = _tree(markup)
    title, text = _declared_title(tree) or document.card.title, document.text
    if _is_not_found(tree, title, text):
        raise Unavailable(f"{host} answered that the page was not found.")
    if len(text) <= MAX_ERROR_CHARACTERS and _OUTAGE.search(f"{title}\n{text}"):
        raise Unavailable(f"{host} answered with an error page or an empty shell, not with the page.")
    if document.extension == "html" and _is_walled(tree, title, text):
        raise Blocked(f"{host} keeps this page behind a paywall or a login, and sent at most a teaser.")


def refuse_challenge(document: Document | None, host: str, markup: str = "") -> None:
    """`document` is None for a page in which reading found no text."""
    if document and len(document.text) > MAX_CHARACTERS:
        return
    tree = _tree(markup)
    title, text = (_declared_title(tree) or document.card.title, document.text) if document else _title_and_text(tree)
    if len(text) > MAX_CHARACTERS:
        return
    if (
        _CHALLENGE.search(f"{title}\n{text}")
        or _CHALLENGE_HEADING.search("\n".join([title, *text.split("\n\n")[:2]]))
        or (_CHALLENGE_MARKUP.search(markup) and not _CHALLENGE_MARKUP.search(text))
        or (tree is not None and len(text) <= _MAX_BESIDE_CAPTCHA and _is_only_a_captcha(tree))
    ):
        raise Blocked(f"{host} answered with a challenge or a refusal, not with the page.")


def refuse_challenge_page(page: Page) -> None:
    refuse_challenge(None, urlsplit(page.url).hostname or "The site", markup_of(page))


def is_shell(markup: str, text: str) -> bool:
    """Whether the content is left to scripts. `text` is what plain reading gave."""
    if len(text) > MAX_CHARACTERS_WITH_MENUS:
        return False
    with suppress(RecursionError):
        tree = _tree(markup)
        return tree is not None and _awaits_scripts(tree, text)
    return False


def markup_of(page: Page) -> str:
    """Empty unless the page is HTML."""
    declared_html = "html" in (page.content_type or "").lower()
    if not page.content.lstrip().startswith(b"%PDF") and (declared_html or _OPENS_AS_HTML.match(page.content)):
        with suppress(Unreadable):
            return clean(decode(page.content, page.content_type))
    return ""


def is_placeholder(text: str) -> bool:
    """Whether the text only stands in for content."""
    if len(text) > MAX_SHELL_CHARACTERS:
        return False
    return sum(map(str.isalnum, text)) < _MIN_CONTENT_LETTERS or bool(_PLACEHOLDER.search(text))


def _tree(markup: str) -> HtmlElement | None:
    with suppress(Unreadable, RecursionError):
        return parse(markup) if markup else None
    return None


def _declared_title(tree: HtmlElement | None) -> str:
    """A card's title is tidied, and may have lost the words that show an error."""
    return "" if tree is None else " ".join((tree.findtext("head/title") or "").split())


def _title_and_text(tree: HtmlElement | None) -> tuple[str, str]:
    with suppress(RecursionError):
        if tree is not None:
            return _declared_title(tree), lay_out(without_furniture(tree))
    return "", ""


def _is_only_a_captcha(tree: HtmlElement) -> bool:
    """On a contact or search form, a captcha guards the form and not the page."""
    return any(tree.find_class(name) for name in _CAPTCHA_WIDGETS) and not tree.xpath(_FIELDS)


def _is_not_found(tree: HtmlElement | None, title: str, text: str) -> bool:
    """An error page may list other stories at any length, but then both its title and its heading say what it is."""
    headings = [] if tree is None else [" ".join(heading.text_content().split()) for heading in tree.iter("h1")]
    in_title = any(_says_not_found(part) for part in _TITLE_PARTS.split(title))
    in_heading = any(map(_says_not_found, [*headings, text.partition("\n")[0]]))
    if len(text) <= MAX_CHARACTERS:
        return in_title or in_heading
    return in_title and in_heading


def _says_not_found(line: str) -> bool:
    return len(line) <= _MAX_HEADING and bool(_NOT_FOUND.fullmatch(line))


def _awaits_scripts(page: HtmlElement, text: str) -> bool:
    scripts = [script for script in page.iter("script") if _SCRIPT_TYPES.fullmatch(script.get("type", "").strip())]
    if not scripts:
        return False
    if is_placeholder(text):
        return True
    own_scripts = [script for script in scripts if _is_own(script)]
    if not own_scripts:
        return False
    body = without_furniture(page)
    if len(prose := _text_without(body, "a")) > MAX_SHELL_CHARACTERS:
        return False
    empty = [element for element in body.iter() if not element.text_content().strip()]
    if _PLACEHOLDER.search(prose) or any(map(_is_app, empty)):
        return True
    if len(text) > _MAX_BESIDE_EMPTY_BOX:
        return False
    code = " ".join(script.text or "" for script in own_scripts)
    has_only_labels = is_placeholder(_text_without(body, "h1", "h2", "h3", "a", "th", "label"))
    return has_only_labels or any(_is_box_to_fill(element, code) for element in empty)


def _text_without(body: HtmlElement, *tags: str) -> str:
    body = deepcopy(body)
    strip_elements(body, *tags, with_tail=False)
    return lay_out(body)


def _is_own(script: HtmlElement) -> bool:
    """An inline script may both count visits and draw the page."""
    code = script.text or ""
    return not _ANALYTICS.search(script.get("src") or code) or bool(re.search(r"innerHTML|textContent|fetch\(", code))


def _is_app(element: HtmlElement) -> bool:
    return (
        element.tag in _APP_TAGS
        or bool(_APP_NAME.fullmatch(element.get("id", "")))
        or not _APP_ATTRIBUTES.isdisjoint(element.keys())
    )


def _is_box_to_fill(element: HtmlElement, code: str) -> bool:
    name = element.get("id", "")
    if element.tag not in _BOXES or element.find(".//img") is not None:
        return False
    is_addressed = bool(name and re.search(rf"""["'`#]{re.escape(name)}["'`\s]""", code))
    return is_addressed or element.tag == "tbody" or bool(_BOX_NAME.fullmatch(name))


def _is_walled(page: HtmlElement | None, title: str, text: str) -> bool:
    if len(text) <= MAX_TEASER_CHARACTERS and _has_prompt(text):
        return True
    if page is None:
        return False
    has_password = page.find(".//input[@type='password']") is not None
    if has_password and len(text) <= _MAX_FORM_CHARACTERS and any(map(_SIGN_IN.match, [*title.split("|"), text])):
        return True
    metadata = Metadata(page)
    if metadata.is_for_subscribers:
        return _is_cut_short(page, metadata, text)
    return len(text) <= MAX_TEASER_CHARACTERS and _shows_wall(page)


def _is_cut_short(page: HtmlElement, metadata: Metadata, text: str) -> bool:
    """Many publishers send the whole of an article that they mark as paid."""
    if metadata.word_count:
        # Chinese and Japanese have no spaces to count by.
        words = len(text.split()) + len(re.findall(r"[\u3040-\u30ff\u4e00-\u9fff]", text))
        if words < metadata.word_count / 2:
            return True
        if words >= metadata.word_count * 0.9 and len(text) > _MAX_FORM_CHARACTERS and not _BREAKS_OFF.search(text):
            return False
    if len(text) > _MAX_DECLARED_TEASER:
        return False
    locked = metadata.locked_parts
    if locked and sum(len(lay_out(part)) for part in locked) > max(len(text) / 2, _MAX_FORM_CHARACTERS):
        return False
    return (
        len(text) <= MAX_TEASER_CHARACTERS or _has_prompt(text) or bool(_BREAKS_OFF.search(text)) or _shows_wall(page)
    )


def _has_prompt(text: str) -> bool:
    return any(len(line) <= _MAX_PROMPT and _PROMPT.search(line) for line in text.splitlines())


def _shows_wall(page: HtmlElement) -> bool:
    """The prompt is often in a box that the main text leaves out."""
    for box in page.iter("div", "section", "aside", "dialog", "p"):
        is_wall = _WALL_NAME.search(names_of(box)) or box.getparent().tag == "article"
        if is_wall and not _is_hidden(box) and _has_prompt(lay_out(box)):
            return True
    return False


def _is_hidden(box: HtmlElement) -> bool:
    return any(
        element.get("hidden") is not None or "display:none" in element.get("style", "").replace(" ", "")
        for element in (box, *box.iterancestors())
    )
