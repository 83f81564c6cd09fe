from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt


def markdown_html(text: str) -> SafeString:
    """This preset escapes raw HTML, and the library refuses script links."""
    return mark_safe(MarkdownIt("js-default").render(text))
