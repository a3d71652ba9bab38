<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/quern/static">
    <file>gschemas.compiled</file>
    <file>LC_CTYPE</file>
    <file>terminfo</file>
  </gresource>
</gresources>
