"""Pages that a site serves, with status 200, in place of the one that was asked for."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from connectors.errors import Blocked, Unavailable, Unreadable
from connectors.http import Page
from connectors.readers.decoding import decode
from connectors.readers.document import clean
from connectors.readers.html_furniture import without_furniture
from connectors.readers.html_layout import lay_out
from connectors.readers.html_parsing import parse
from connectors.readers.html_shell import MAX_CHARACTERS_WITH_MENUS, awaits_scripts
from connectors.readers.html_walls import is_walled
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


def refuse_obstacle(document: Document, host: str, markup: str = "") -> None:
    """Raises if the page is a challenge, a wall or an error page. None is evidence, nor a new version of anything."""
    refuse_challenge(document, host, markup)
    tree = _tree(markup)
    title, text = _declared_title(tree) or document.card.title, document.text
    if _is_not_found(tree, title, text):
        raise Unavailable(f"{host} answered that the page was not found.")
    if len(text) <= MAX_ERROR_CHARACTERS and _OUTAGE.search(f"{title}\n{text}"):
        raise Unavailable(f"{host} answered with an error page or an empty shell, not with the page.")
    if document.extension == "html" and is_walled(tree, title, text):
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
        return tree is not None and awaits_scripts(tree, text)
    return False


def markup_of(page: Page) -> str:
    """Empty unless the page is HTML."""
    declared_html = "html" in (page.content_type or "").lower()
    if not page.content.lstrip().startswith(b"%PDF") and (declared_html or _OPENS_AS_HTML.match(page.content)):
        with suppress(Unreadable):
            return clean(decode(page.content, page.content_type))
    return ""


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
