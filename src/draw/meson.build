core_sources += files(
  'quern-export.c',
  'quern-picture-query.c',
  'quern-web-data.c',
  'quern-web-pieces.c',
  'quern-web-page.c',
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
  'quern-svg.c',
  'quern-tree-paint.c',
  'quern-treemap.c',
)
