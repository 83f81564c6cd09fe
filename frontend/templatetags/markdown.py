from django import template

from frontend.markdown import markdown_html

register = template.Library()
register.filter("markdown", markdown_html)
