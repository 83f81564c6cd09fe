from django.utils.safestring import SafeString
from markdown_it import MarkdownIt


def markdown_html(text: str) -> SafeString:
    """This preset escapes raw HTML, and the library refuses script links."""
    return SafeString(MarkdownIt("js-default").render(text))
