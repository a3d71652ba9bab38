core_sources += files(
  'quern-binary.c',
  'quern-editor-command.c',
  'quern-finder.c',
  'quern-language.c',
  'quern-line-map.c',
  'quern-local-file.c',
  'quern-name.c',
  'quern-path.c',
  'quern-placeholder.c',
  'quern-remote-copy.c',
  'quern-search-paths.c',
)
