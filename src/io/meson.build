core_sources += files(
  'quern-ask.c',
  'quern-bytes.c',
  'quern-load-error.c',
  'quern-location.c',
  'quern-output-file.c',
  'quern-profile-files.c',
  'quern-record-dumps.c',
  'quern-record-merge.c',
  'quern-record-perf.c',
  'quern-record.c',
  'quern-ssh-file.c',
  'quern-ssh.c',
)
