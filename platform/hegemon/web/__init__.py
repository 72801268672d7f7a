"""The site's pages: a subpackage for each area, with its templates in `templates/AREA`."""
