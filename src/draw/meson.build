core_sources += files(
  'quern-export.c',
  'quern-picture-query.c',
)

picture_sources += files(
  'quern-call-graph-words.c',
  'quern-call-graph.c',
  'quern-dot.c',
  'quern-export-render.c',
  'quern-flame.c',
  'quern-flow-graph.c',
  'quern-graph-layout.c',
  'quern-legend.c',
  'quern-painter.c',
  'quern-picture-kinds.c',
  'quern-picture.c',
  'quern-squarify.c',
  'quern-tree-paint.c',
  'quern-treemap.c',
)
