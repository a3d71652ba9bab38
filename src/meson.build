core_sources = files(
  'profile/quern-arena.c',
  'profile/quern-index.c',
  'profile/quern-part.c',
  'profile/quern-producer.c',
  'profile/quern-profile.c',
  'profile/quern-sites.c',
  'profile/quern-suffix.c',
  'load/quern-builder.c',
  'load/quern-call-sums.c',
  'load/quern-foreign.c',
  'load/quern-id-table.c',
  'load/quern-identity.c',
  'load/quern-input.c',
  'load/quern-ledger.c',
  'load/quern-load-error.c',
  'load/quern-load-job.c',
  'load/quern-loader.c',
  'load/quern-parser-header.c',
  'load/quern-parser-names.c',
  'load/quern-parser-problems.c',
  'load/quern-parser.c',
  'load/quern-part-builder.c',
  'load/quern-scan.c',
  'load/quern-site-tally.c',
  'load/quern-site-writer.c',
  'load/quern-sources.c',
  'load/quern-spill-stack.c',
  'load/quern-strings.c',
  'analysis/quern-call-table.c',
  'analysis/quern-calls.c',
  'analysis/quern-cell.c',
  'analysis/quern-circles.c',
  'analysis/quern-color.c',
  'analysis/quern-csv.c',
  'analysis/quern-describe.c',
  'analysis/quern-event-table.c',
  'analysis/quern-format.c',
  'analysis/quern-formula.c',
  'analysis/quern-function-columns.c',
  'analysis/quern-function-table.c',
  'analysis/quern-graph.c',
  'analysis/quern-groups.c',
  'analysis/quern-known-events.c',
  'analysis/quern-lookup.c',
  'analysis/quern-measures.c',
  'analysis/quern-part-choice.c',
  'analysis/quern-part-table.c',
  'analysis/quern-scope.c',
  'analysis/quern-table.c',
  'analysis/quern-text.c',
  'analysis/quern-warning-table.c',
  'settings/quern-settings.c',
)

cli_sources = files(
  'cli/main.c',
  'cli/quern-calls-command.c',
  'cli/quern-info-command.c',
  'cli/quern-json.c',
  'cli/quern-open.c',
  'cli/quern-options.c',
  'cli/quern-output.c',
  'cli/quern-top-command.c',
)

window_sources = files(
)

core_dependencies = [
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('libarchive', include_type: 'system'),
  cc.find_library('m'),
]
core = declare_dependency(
  link_with: static_library('quern-core', core_sources,
    dependencies: core_dependencies,
    include_directories: includes,
  ),
  dependencies: core_dependencies,
  include_directories: includes,
)

if get_option('gui')
  window_dependencies = [
    core,
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  ]
  # Whole, because nothing refers to the resources by name.
  window = declare_dependency(
    link_whole: static_library('quern-window', window_sources, resources,
      dependencies: window_dependencies,
    ),
    dependencies: window_dependencies,
  )
endif
