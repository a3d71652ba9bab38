<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/quern/Quern">
    <file>quern-code-view.ui</file>
    <file>quern-compare-bar.ui</file>
    <file>quern-detail-view.ui</file>
    <file>quern-event-chooser.ui</file>
    <file>quern-file-bars.ui</file>
    <file>quern-find-bar.ui</file>
    <file>quern-folder-page.ui</file>
    <file>quern-formulas-page.ui</file>
    <file>quern-function-header.ui</file>
    <file>quern-function-list.ui</file>
    <file>quern-go-to-button.ui</file>
    <file>quern-loading-bar.ui</file>
    <file>quern-overview-view.ui</file>
    <file>quern-picture-view.ui</file>
    <file>quern-search-path-row.ui</file>
    <file>quern-search-paths-page.ui</file>
    <file>quern-profile-page.ui</file>
    <file>quern-prune-bar.ui</file>
    <file>quern-record-bar.ui</file>
    <file>quern-record-window.ui</file>
    <file>quern-remote-window.ui</file>
    <file>quern-tab-bar.ui</file>
    <file>quern-table-view.ui</file>
    <file>quern-tree-view.ui</file>
    <file>quern-warnings-window.ui</file>
    <file>quern-welcome-page.ui</file>
    <file>quern-window.ui</file>
    <file>style-hc.css</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.quern.Quern.svg">org.quern.Quern.svg</file>
    <file alias="icons/scalable/apps/org.quern.Quern-symbolic.svg">org.quern.Quern-symbolic.svg</file>
  </gresource>
</gresources>
