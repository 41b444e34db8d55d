"""What MkDocs calls. The site has the repository's layout, so a link works in both."""

import logging
import tempfile
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from pymdownx.slugs import slugify

from docsite import notebooks
from docsite.commands import commands_page
from docsite.gaps import gaps
from docsite.links import anchors_by_name, linked
from docsite.names import public_names
from docsite.reference import reference_pages

_log = logging.getLogger("mkdocs.hooks.docsite")  # a warning here fails the build


class _Page(File):
    """A page that keeps the name of the script or notebook that it shows."""

    def is_documentation_page(self) -> bool:
        return True


def on_config(config: MkDocsConfig) -> None:
    config.mdx_configs.setdefault("toc", {})["slugify"] = slugify(case="lower")  # as on GitHub


def on_files(files: Files, config: MkDocsConfig) -> Files:
    root = Path(config.config_file_path).parent
    site = Files([file for file in files if file.src_dir != config.docs_dir])  # the theme's
    for pattern in config.extra["published"]:
        for path in sorted(root.glob(pattern)):
            site.append(_file(path.relative_to(root).as_posix(), root, config))

    settings = config.extra["reference"]
    names = public_names(root, settings)
    for gap in gaps(names):
        _log.warning(gap)
    config.extra["anchors"] = anchors_by_name(names)
    pages = reference_pages(names, settings["pages"]) | {"commands": commands_page()}
    for name, text in pages.items():
        site.append(File.generated(config, f"reference/{name}.md", content=text))
    return site


def on_page_content(html: str, config: MkDocsConfig, **others: object) -> str:
    return linked(html, config.extra["anchors"])


def _file(name: str, root: Path, config: MkDocsConfig) -> File:
    path = root / name
    if path.suffix == ".ipynb":
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            text = notebooks.markdown(notebooks.run(notebooks.read(path), Path(folder)))
    elif path.suffix in (".py", ".toml", ".cff", ""):
        language = {".py": "python", ".toml": "toml", ".cff": "yaml", "": "text"}[path.suffix]
        text = f"# `{name}`\n\n````{language}\n{path.read_text('utf-8')}````"
    else:
        return File(name, str(root), config.site_dir, config.use_directory_urls)
    return _Page.generated(config, name, content=text)
