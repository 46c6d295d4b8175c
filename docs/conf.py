"""Sphinx's settings for the manual. Building it plays no games and needs no network."""

import sys
from pathlib import Path

import gofish_lab

_EXTENSIONS = Path(__file__).parent / "_extensions"
sys.path.insert(0, str(_EXTENSIONS))

project = "gofish-lab"
release = gofish_lab.__version__
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "myst_nb",
    "numpydoc",
    "sphinx_copybutton",
    # These are in _extensions/. The last needs the lists of links that the two before it write.
    "python_pages",
    "python_links",
    "command_pages",
    "notebook_pages",
    "navigation",
]
exclude_patterns = ["_*"]

smartquotes = False  # They would turn the `--` of a flag into a dash.
myst_enable_extensions = ["deflist"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # The notebooks are committed with their outputs.
nb_merge_streams = True

default_role = "literal"
autosummary_generate = False
autodoc_member_order = "groupwise"
autodoc_typehints = "none"  # `python_pages` puts each type beside its parameter instead.
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"

html_theme = "pydata_sphinx_theme"
html_title = f"gofish-lab {release}"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_search_scorer = str(_EXTENSIONS / "search_scorer.js")
html_copy_source = False
html_show_copyright = False
html_sidebars = {"index": [], "tutorial": []}
html_theme_options = {"search_bar_text": "Search the manual", "footer_start": [], "footer_end": []}

copybutton_selector = "div:not(.highlight-output, .output) > div.highlight > pre"
copybutton_prompt_text = r">>> |\.\.\. ?"
copybutton_prompt_is_regexp = True
