site_name: pagiclient
strict: true
use_directory_urls: false # so that the site also opens from a folder
hooks: [docsite/hooks.py]

# Paths are those of the repository. The pages under reference/ are generated.
nav:
  - Start: README.md
  - docs/tutorial.ipynb
  - Driving PAGI guy:
      - docs/live.md
      - docs/scenes.md
      - docs/viewing.md
      - docs/offline.md
      - docs/simulator.md
      - docs/gymnasium.md
  - Experiments:
      - docs/collecting.md
      - docs/exporting.md
      - docs/sweeps.md
      - docs/floating.md
      - docs/interview.md
      - docs/conditioning.md
      - docs/collision.md
      - docs/own-tasks.md
      - docs/reports.md
      - docs/playback.md
      - docs/recording.md
  - Models:
      - docs/tables.md
      - docs/features.md
      - docs/explanations.md
      - docs/learning.md
      - docs/causal-support.md
      - docs/fitting.md
  - Reference:
      - About the reference: docs/reference.md
      - reference/commands.md
      - reference/pagiclient.md
      - reference/pagiclient.actions.md
      - reference/pagiclient.sensors.md
      - reference/pagiclient.constants.md
      - reference/mocks.md
      - reference/mocks.fixtures.md
      - reference/mocks.sim.md
      - reference/mocks.view.md
      - reference/collectors.md
      - reference/collectors.gym.md
      - reference/collectors.reports.md
      - reference/analysis.md
  - The project:
      - docs/benchmarks.md
      - docs/architecture.md
      - CHANGELOG.md

not_in_nav: |
  *.py
  *.toml
  CITATION.cff
  LICENSE

extra:
  generator: false
  published:
    - README.md
    - CHANGELOG.md
    - CITATION.cff
    - LICENSE
    - docs/*.*
    - docsite/site.css
    - examples/**/*.py
    - examples/**/*.toml
  reference:
    pages:
      pagiclient: Connect to a world, drive PAGI guy, and build scenes.
      pagiclient.actions: Commands as values, for a reflex to run or for `World.run` to send together.
      pagiclient.sensors: The codes of PAGI guy's sensors and effectors, and where his eyes look.
      pagiclient.constants: The fixed numbers of PAGI World.
      mocks: Servers that stand in for PAGI World.
      mocks.fixtures: >-
        Fixtures for pytest. To use them, put `pytest_plugins = ["mocks.fixtures"]` in your
        `conftest.py`.
      mocks.sim: The simulated game, without a socket or a clock.
      mocks.view: Pictures of the simulated world.
      collectors: Run experiments, and turn their recordings into tables and reports.
      collectors.gym: PAGI guy as a Gymnasium environment.
      collectors.reports: Helpers for the sections that a task adds to its report.
      analysis: Models that turn tables into results.
    # The manual shows these without saying which module they are in.
    also:
      - pagiclient.protocol.codec.JSON
      - pagiclient.recording.Batch
      - pagiclient.recording.Header
      - pagiclient.recording.Mark
      - pagiclient.scenes.StockItem
    # Users are given these and never call them, so their constructors are left out. So are those
    # of the classes that public functions return, which are found without a list.
    not_constructed:
      - pagiclient.client.guy.Guy
      - pagiclient.client.items.Items
      - pagiclient.client.reflexes.Reflexes
      - pagiclient.client.reflexes.States
      - mocks.view.LiveView
      - collectors.Clock
      - collectors.Findings
      - collectors.Session
    # These appear in the type of a result, but users have nothing to do with them.
    internal:
      - mocks.proxy.service.Proxy
      - mocks.replay.service.Replay
      - mocks.sim.things.Thing
      - pagiclient.scenes.setup.Setup

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # web fonts would be fetched from outside
  features: [content.code.copy, navigation.footer, navigation.sections, toc.follow]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }
extra_css: [docsite/site.css]

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_options: { warn_missing_types: false, returns_multiple_items: false, returns_named_value: false }
            docstring_section_style: list
            extensions: [docsite.values]
            heading_level: 3
            line_length: 80
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_overloads: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true
