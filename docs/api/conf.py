"""Sphinx settings for the API reference."""

project = "mdlkit"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]
default_role = "py:obj"
autodoc_default_options = {
    "members": True,
    "show-inheritance": True,
    "exclude-members": "set_score_request",  # scikit-learn adds it, with links into its own docs
}
autodoc_inherit_docstrings = False
autodoc_typehints = "none"
napoleon_use_ivar = True
