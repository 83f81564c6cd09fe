from django.utils.safestring import SafeString


def markdown_html(text: str) -> SafeString:
    """This preset escapes raw HTML, and the library refuses script links."""
    # Every page loads this module, and few need the library.
    from markdown_it import MarkdownIt

    return SafeString(MarkdownIt("js-default").render(text))
