core_sources += files(
  'quern-anchor.c',
  'quern-history.c',
  'quern-opener.c',
  'quern-outline.c',
  'quern-requests.c',
  'quern-session-choices.c',
  'quern-session-selection.c',
  'quern-session.c',
  'quern-watcher.c',
)
