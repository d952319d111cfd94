# `make docs` copies the pages to build/manual, in the layout of the repository, so that each link serves both.
site_name: Fluvia
docs_dir: build/manual
site_dir: build/site
strict: true
use_directory_urls: false

theme:
  name: readthedocs
  highlightjs: false  # It would be loaded from the network.
  navigation_depth: 2

extra_css: [docs/site.css]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            allow_inspection: false
            docstring_style: null
            # The second pattern hides the members by which a model becomes a deck.
            filters: ["!^_", "!^(additions|fractions|is_thermal|layout|least_depth|switches|(.*_)?text)$"]
            show_labels: false
            inherited_members: true
            merge_init_into_class: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            separate_signature: true

nav:
  - README.md
  - docs/install.md
  - Tutorials:
      - docs/tutorials/reservoir.md
      - docs/tutorials/forecast.md
      - docs/tutorials/flood.md
      - docs/tutorials/ode.md
      - docs/tutorials/cfd.md
      - docs/tutorials/mhd.md
  - Running:
      - docs/command-line.md
      - docs/runs.md
      - docs/report.md
      - docs/failures.md
      - docs/python.md
      - docs/devices.md
      - docs/mpi.md
      - docs/performance.md
  - Reservoirs:
      - docs/reservoir.md
      - docs/reservoir-models.md
      - docs/field-management.md
      - docs/reservoir-output.md
      - docs/adjoint.md
      - docs/ensembles.md
  - Other solvers:
      - docs/flood.md
      - docs/flood-structures.md
      - docs/flood-studies.md
      - docs/ode.md
      - docs/ode-inference.md
      - docs/ode-python.md
      - docs/cfd.md
      - docs/mhd.md
  - Reference:
      - docs/equations.md
      - docs/decks.md
      - docs/reference/keywords.md
      - docs/reference/records.md
      - docs/reference/schedule.md
      - docs/items.md
      - docs/reference/vectors.md
      - docs/reference/settings.md
      - docs/formulas.md
      - docs/reference/python.md
      - docs/glossary.md
      - CHANGELOG.md
  - Developing:
      - CONTRIBUTING.md
      - docs/architecture.md
      - docs/extending.md
